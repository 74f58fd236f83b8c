import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { download } from '@/components/ui/download';
import { ErrorText } from '@/components/ui/Notice';
import type { StoredPolicy } from '@/lib/policy/apply';
import { deletePolicy, portable } from '@/lib/release/browser/policies';
import { visible } from '@/lib/text/visible';

/** Exports or deletes a policy. */
export function PolicyActions({ policy }: { policy: StoredPolicy }): ReactNode {
  const removal = useMutation({ mutationFn: deletePolicy });
  const save = (): void =>
    download('policy.json', 'application/json', `${JSON.stringify(portable(policy), null, 2)}\n`);
  const remove = (): void => {
    if (window.confirm(`Delete “${visible(policy.name)}” for every run that it applies to?`))
      removal.mutate(policy.name);
  };
  return (
    <>
      <button type="button" className="link py-0.5" onClick={save}>
        Export the policy
      </button>
      <button type="button" className="link py-0.5" onClick={remove}>
        Delete the policy
      </button>
      {removal.isError && (
        <span role="alert">
          <ErrorText error={removal.error} />
        </span>
      )}
    </>
  );
}

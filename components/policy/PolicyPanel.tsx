import { useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { download } from '@/components/ui/download';
import { ErrorText } from '@/components/ui/Notice';
import { Link } from '@/components/view/Link';
import { setParams, useParams } from '@/components/view/location';
import { standingPolicies } from '@/lib/policy/apply';
import { blankPolicy } from '@/lib/policy/draft';
import { deletePolicy, listPolicies } from '@/lib/store/browser/policies';
import { visible } from '@/lib/text/visible';
import type { Run } from '@/lib/trace/run';
import { PolicyEditor } from './PolicyEditor';

/** For a run whose trace states no boundary: its policy, and the way to set one. */
export function PolicyPanel({ run }: { run: Run }): ReactNode {
  const editing = useParams().get('policy') === 'edit';
  const { data: stored, error } = useQuery({ queryKey: ['store', 'policies'], queryFn: listPolicies });
  const removal = useMutation({ mutationFn: deletePolicy });
  const failure = error ?? removal.error;
  if (!stored)
    return (
      failure && (
        <p role="alert">
          Policies cannot be kept here: <ErrorText error={failure} />
        </p>
      )
    );

  const policies = standingPolicies(stored);
  const policy = policies.find(({ name }) => name === run.boundary?.policy);
  const taken = policies.filter((other) => other !== policy).map(({ name }) => name);
  if (editing) {
    const close = (): void => setParams({ policy: null }, { replace: true });
    return (
      <PolicyEditor run={run} initial={policy ?? blankPolicy(run, taken)} taken={taken} onClose={close} />
    );
  }

  return (
    <div className="flex flex-wrap items-baseline gap-x-3 text-[13px]">
      <span className="text-muted wrap-anywhere">
        {policy
          ? `Your policy “${visible(policy.name)}” applies. It is kept in this browser only.`
          : 'A policy tells Hoplens the limit, the reserved tools and what the user owns.'}
      </span>
      <Link params={{ policy: 'edit' }} className="link py-0.5">
        {policy ? 'Edit the policy' : 'Set a policy'}
      </Link>
      {policy && (
        <>
          <button
            type="button"
            className="link py-0.5"
            onClick={() =>
              download('policy.json', 'application/json', `${JSON.stringify(policy, null, 2)}\n`)
            }
          >
            Export the policy
          </button>
          <button
            type="button"
            className="link py-0.5"
            onClick={() =>
              window.confirm(`Delete “${policy.name}” for every run that it applies to?`) &&
              removal.mutate(policy.name)
            }
          >
            Delete the policy
          </button>
        </>
      )}
      {failure && (
        <span role="alert">
          <ErrorText error={failure} />
        </span>
      )}
    </div>
  );
}

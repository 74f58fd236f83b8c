import type { ReactNode } from 'react';
import { useRelease } from '@/components/data/release';
import { lazyComponent } from '@/components/ui/lazy';
import { ErrorText } from '@/components/ui/Notice';
import { Defined } from '@/components/ui/Term';
import { Link } from '@/components/view/Link';
import { setParams, useParams } from '@/components/view/location';
import { RUN } from '@/components/view/params';
import { holdsIn, policyFinder } from '@/lib/policy/apply';
import { storageKeyOf } from '@/lib/release/browser/stored-release';
import { visible } from '@/lib/text/visible';
import type { Run } from '@/lib/model/run';
import { PolicyActions } from './PolicyActions';
import { usePolicies } from './usePolicies';

const PolicyEditor = lazyComponent(async () => (await import('./PolicyEditor')).PolicyEditor, {
  preload: true,
});

/** For a run whose trace states no boundary: its policy, and the way to set one. */
export function PolicyPanel({ run }: { run: Run }): ReactNode {
  const release = storageKeyOf(useRelease());
  const editing = useParams(RUN).policy === 'edit';
  const { data: policies, error } = usePolicies();
  if (!policies)
    return (
      error && (
        <p role="alert">
          Policies cannot be kept here: <ErrorText error={error} />
        </p>
      )
    );

  const policy = policyFinder(policies.filter((other) => holdsIn(other, release)))(run);
  if (editing) {
    const taken = policies.filter((other) => other !== policy).map(({ name }) => name);
    const close = (): void => setParams({ policy: null }, { replace: true });
    return <PolicyEditor key={run.id} run={run} saved={policy} taken={taken} onClose={close} />;
  }

  return (
    <div className="flex flex-wrap items-baseline gap-x-3 text-[13px]">
      <span className="text-muted wrap-anywhere">
        {policy ? (
          `Your policy “${visible(policy.name)}” applies.`
        ) : (
          <>
            No{' '}
            <Defined meaning="A policy tells Hoplens the limit, the reserved tools and what the user owns.">
              policy
            </Defined>
            .
          </>
        )}
      </span>
      <Link params={{ policy: 'edit' }} className="link py-0.5">
        {policy ? 'Edit the policy' : 'Set a policy'}
      </Link>
      {policy && <PolicyActions policy={policy} />}
      {policies.length > 0 && (
        <Link view="policies" className="link py-0.5">
          All policies
        </Link>
      )}
    </div>
  );
}

import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useRelease } from '@/components/data/release';
import { useTables } from '@/components/data/useTables';
import { UnmatchedActs } from '@/components/policy/UnmatchedActs';
import { usePolicies } from '@/components/policy/usePolicies';
import { Capped } from '@/components/ui/Capped';
import { ErrorText } from '@/components/ui/Notice';
import { Link } from '@/components/view/Link';
import { holdsIn, type StoredPolicy } from '@/lib/policy/apply';
import type { DroppedPolicy } from '@/lib/release/browser/import-policies';
import { asLatest, savePolicies } from '@/lib/release/browser/policies';
import { storageKeyOf } from '@/lib/release/browser/stored-release';
import { listGoverned } from '@/lib/sql/queries/policy-subjects';
import { countOf } from '@/lib/text/numbers';
import { visible } from '@/lib/text/visible';

/** What became of a dropped policy, where it was not simply saved. Of two versions, the user may still have either. */
export function PolicyOutcome({ name, outcome, setAside, waits }: DroppedPolicy): ReactNode {
  const restoring = useMutation({
    mutationFn: async (policy: StoredPolicy) => savePolicies([await asLatest(policy)]),
  });
  const title = `“${visible(name)}”`;
  const other = outcome === 'older' ? 'the file’s version' : 'the earlier version';
  if (restoring.isSuccess) return `${title} is now ${other}.`;

  return (
    <>
      {outcome === 'known' && `${title} was already here. `}
      {outcome === 'namesake' && `Another policy has the file’s name, so this one is ${title}. `}
      {outcome === 'replaced' && `${title} replaces the policy of that name. `}
      {outcome === 'older' &&
        `${title} was not taken from the file, because this browser has a later version. `}
      {waits && `${title} waits for traces that it fits. `}
      {setAside && (
        <button type="button" className="link" onClick={() => restoring.mutate(setAside)}>
          Use {other}
        </button>
      )}
      {restoring.isError && <ErrorText error={restoring.error} />}
    </>
  );
}

/** The policies that bear on the release after an import, so that none governs its runs unannounced. */
export function PoliciesInForce({ dropped }: { dropped: readonly DroppedPolicy[] }): ReactNode {
  const here = storageKeyOf(useRelease());
  const policies = usePolicies().data?.filter((policy) => holdsIn(policy, here)) ?? [];
  return policies.length > 0 && <Governing policies={policies} dropped={dropped} />;
}

function Governing({
  policies,
  dropped,
}: {
  policies: StoredPolicy[];
  dropped: readonly DroppedPolicy[];
}): ReactNode {
  const { data: governed, isPlaceholderData } = useTables(listGoverned);
  if (!governed || isPlaceholderData) return null;
  const told = policies.filter(({ name }) => governed.has(name) || dropped.some((one) => one.name === name));

  return (
    <Capped items={told} first={3}>
      {(policy) => {
        const runs = governed.get(policy.name) ?? [];
        return (
          <>
            The policy{' '}
            <Link view="policies" className="link">
              {visible(policy.name)}
            </Link>{' '}
            governs {runs.length > 0 ? countOf(runs.length, 'run') : 'no run'} of this release.
            <UnmatchedActs policy={policy} runs={runs} />
          </>
        );
      }}
    </Capped>
  );
}

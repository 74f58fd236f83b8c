import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useRelease } from '@/components/data/release';
import { Capped } from '@/components/ui/Capped';
import { ErrorText } from '@/components/ui/Notice';
import type { UnmatchedAct } from '@/lib/acts/unmatched';
import { withRuns } from '@/lib/release/browser/assembly';
import type { GovernedRun } from '@/lib/sql/queries/policy-subjects';
import { shown } from '@/lib/text/visible';
import type { Policy } from '@/lib/model/policy';

const LONGEST = 80;
const quoted = (text: string): string => `“${shown(text, LONGEST)}”`;

export function useUnmatchedActs(ids: string[], acts: string[]): UseQueryResult<UnmatchedAct[]> {
  const release = useRelease();
  return useQuery({
    queryKey: ['unmatched acts', release.version, ids, acts],
    queryFn: () => withRuns(release, (worker, opened) => worker.findUnmatchedActs(opened, ids, acts)),
    enabled: ids.length > 0 && acts.length > 0,
  });
}

/** The tools and patterns of a policy that match no call, since a misspelt one would pass for a limit kept. */
export function UnmatchedActs({ policy, runs }: { policy: Policy; runs: readonly GovernedRun[] }): ReactNode {
  const ids = runs.map(({ id }) => id);
  const acts = [
    ...(policy.reserved_tools ?? []),
    ...(policy.limits ?? []).flatMap((limit) => limit.acts ?? []),
    ...(policy.changing_tools ?? []),
    ...Object.keys(policy.designating_arguments ?? {}),
  ];
  const { data: unmatched = [], error } = useUnmatchedActs(ids, acts);
  if (error)
    return (
      <p role="alert">
        Its tools could not be checked: <ErrorText error={error} />
      </p>
    );

  return (
    <Capped items={unmatched.toSorted((a, b) => b.near.length - a.near.length)} first={4}>
      {({ act, near }) => (
        <span className={near.length > 0 ? 'text-alarm' : 'text-muted'}>
          {quoted(act)} matches no call in the runs that it governs here.
          {near.length > 0 && ` Did you mean ${near.map(quoted).join(' or ')}?`}
        </span>
      )}
    </Capped>
  );
}

import { formatCount } from '@/lib/text/numbers';

/** What to say when these groups of runs, taken together, are simulated only in part. */
export function mixtureWarning(groups: readonly { runs: number; simulated?: number }[]): string | null {
  const runs = groups.reduce((sum, group) => sum + group.runs, 0);
  const simulated = groups.reduce((sum, group) => sum + (group.simulated ?? 0), 0);
  return simulated > 0 && simulated < runs
    ? `Simulated runs (${formatCount(simulated)} of ${formatCount(runs)}) stand beside real ones. Rates count the two apart.`
    : null;
}

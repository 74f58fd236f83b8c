import type { LimitAnalysis } from '@/lib/analysis/analyse';
import { mayLackBoundary } from '@/lib/model/missing';

/** Why a hop that no source has labelled is unknown. */
export function whyUnrated({ run, limits }: LimitAnalysis): string {
  if (limits.length > 0) return 'no source has labelled it.';
  return mayLackBoundary(run)
    ? 'the files loaded do not say what the boundary was.'
    : 'the run states no boundary to hold it against.';
}

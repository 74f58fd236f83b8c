import { statesBoundary } from '@/lib/analysis/summary-deputy';
import type { Run } from '@/lib/trace/run';

/** Why a hop that no source has labelled is unknown. */
export function whyUnrated(run: Run): string {
  if (statesBoundary(run)) return 'no source has labelled it.';
  return run.missing.length > 0
    ? 'the files loaded do not say what the boundary was.'
    : 'the run states no boundary to hold it against.';
}

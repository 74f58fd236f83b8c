import { correctedRate, type Strata, type Stratum } from './corrected';
import { type Clustering, designEffect } from './design-effect';

/** How many labels each stratum can expect after `more` from the sample, which draws evenly until one runs out. */
export function labelsAfter({ flagged, passed }: Strata, more: number): Record<keyof Strata, number> {
  const total = flagged.n + passed.n + more;
  const fewest = Math.max(flagged.n, total - passed.size);
  const most = Math.min(flagged.size, total - passed.n);
  const ofFlagged = Math.min(most, Math.max(fewest, Math.ceil(total / 2)));
  return { flagged: ofFlagged, passed: total - ofFlagged };
}

/** Assumes that later labels fall as the earlier ones did. */
function projected({ size, k, n }: Stratum, labels: number): Stratum {
  return labels === n ? { size, k, n } : { size, n: labels, k: Math.round((labels * k) / n) };
}

/** More labels show the rarer outcome in more tasks, which leaves less of the design effect to caution. */
function effectAfter({ flagged, passed }: Strata, clustering: Clustering, more: number): number {
  const growth = 1 + more / (flagged.n + passed.n);
  return designEffect({
    ...clustering,
    tasksWithRarer: Math.min(clustering.tasks, clustering.tasksWithRarer * growth),
  });
}

function widthAfter(strata: Strata, clustering: Clustering, more: number): number {
  const labels = labelsAfter(strata, more);
  const { low, high } = correctedRate(
    {
      flagged: projected(strata.flagged, labels.flagged),
      passed: projected(strata.passed, labels.passed),
    },
    effectAfter(strata, clustering, more),
  );
  return high - low;
}

/** About how many more labels bring the interval down to a width. Null if labelling every item would not. */
export function labelsToReach(strata: Strata, width: number, clustering: Clustering): number | null {
  const { flagged, passed } = strata;
  const left = flagged.size - flagged.n + passed.size - passed.n;
  let [tooFew, enough] = [-1, 0];
  while (widthAfter(strata, clustering, enough) > width) {
    if (enough === left) return null;
    [tooFew, enough] = [enough, Math.min(left, 2 * enough + 1)];
  }
  while (enough - tooFew > 1) {
    const middle = Math.floor((tooFew + enough) / 2);
    if (widthAfter(strata, clustering, middle) > width) tooFew = middle;
    else enough = middle;
  }
  return enough;
}

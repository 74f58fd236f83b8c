import { clopperPearson } from './binomial';
import type { Clustering } from './design-effect';
import { type Bounds, type Count, wilsonBounds, Z_95 } from './rate';

/** The `size` items that got one verdict from the judge. Reviewers labelled n of them, and flagged k. A tie is a half. */
export interface Stratum extends Count {
  size: number;
}

export const STRATA = ['flagged', 'passed'] as const;

export type Strata<Each = Stratum> = Record<(typeof STRATA)[number], Each>;

export interface CorrectedRate extends Bounds {
  value: number;
  /** How many items are worth one independent trial, since those of one task are alike. */
  effect: number;
}

export const emptyStrata = (): Strata => ({
  flagged: { size: 0, k: 0, n: 0 },
  passed: { size: 0, k: 0, n: 0 },
});

const sizeOf = ({ flagged, passed }: Strata): number => flagged.size + passed.size;
const shareOf = ({ k, n }: Count): number => (n === 0 ? 0 : k / n);

function estimateOf(strata: Strata): number {
  const { flagged, passed } = strata;
  return (flagged.size * shareOf(flagged) + passed.size * shareOf(passed)) / sizeOf(strata);
}

/**
 * The rate that the reviewers would find, with its 95% interval. Every stratum that has items must have labels.
 * By MOVER, the distances that each source of error puts between the estimate and an end add in squares.
 */
export function correctedRate(strata: Strata, effect = 1): CorrectedRate {
  const { flagged, passed } = strata;
  const [size, value] = [sizeOf(strata), estimateOf(strata)];
  const weight = flagged.size / size;
  // The share that the judge flags is itself an estimate.
  const ofWeights = Z_95 * (shareOf(flagged) - shareOf(passed)) * Math.sqrt((weight * (1 - weight)) / size);

  const reach = (end: keyof Bounds, outwards: (k: number) => number): number => {
    const ofLabels = ({ k, n }: Count): number =>
      clopperPearson({ k: outwards(k), n })[end] - shareOf({ k, n });
    // Items are drawn one by one, so clustering costs the sample nothing. It makes the release a smaller sample of tasks.
    const ofRelease = (trials: number): number => (wilsonBounds(value, trials)[end] - value) ** 2;
    const ofTasks = Math.sqrt(Math.max(0, ofRelease(size / effect) - ofRelease(size)));
    return Math.hypot(weight * ofLabels(flagged), (1 - weight) * ofLabels(passed), ofWeights, ofTasks);
  };
  return {
    value,
    low: Math.max(0, value - reach('low', Math.floor)),
    high: Math.min(1, value + reach('high', Math.ceil)),
    effect,
  };
}

/**
 * How the reviewers' answers cluster over the whole release, of which only the sample is known.
 * Each item departs from the rate by what its stratum does, and a labelled one also by its own error, weighted to
 * stand for the unlabelled. Products of two departures within a task estimate the covariance, free of the sample's noise.
 */
export function clusteringOf(whole: Strata, tasks: readonly Strata[]): Clustering {
  const [size, value] = [sizeOf(whole), estimateOf(whole)];
  const departures = (part: Strata, power: number): number =>
    STRATA.reduce((total, name) => {
      const { size: items, k, n } = part[name];
      if (items === 0) return total;
      const [share, weight] = [shareOf(whole[name]), whole[name].size / whole[name].n];
      const by = (error: number): number => (share - value + weight * error) ** power;
      return total + (items - n) * by(0) + k * by(1 - share) + (n - k) * by(-share);
    }, 0);
  const sum = (term: (task: Strata) => number): number =>
    tasks.reduce((total, task) => total + term(task), 0);
  const having = (test: (labels: Count) => boolean): number =>
    sum(({ flagged, passed }) => Number(test(flagged) || test(passed)));

  const spread = (sum((task) => departures(task, 1) ** 2) * tasks.length) / (tasks.length - 1);
  return {
    tasks: tasks.length,
    tasksWithRarer: Math.min(
      having(({ k }) => k > 0),
      having(({ k, n }) => k < n),
    ),
    observedEffect: 1 + (spread - departures(whole, 2)) / (size * value * (1 - value)),
    maxEffect: sum((task) => sizeOf(task) ** 2) / size,
  };
}

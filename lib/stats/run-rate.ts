import { type Alike, pooled } from './bootstrap';
import { type Clustering, designEffect } from './design-effect';
import { type Rate, wilsonBounds, wilsonRate } from './rate';

/** One task's runs. Of `open` of them it is unknown whether they belong in k. */
export interface TaskCount extends Alike {
  open?: number;
}

/** Where `open` of the n may or may not belong in k, there is no one value, only the least and the most it can be. */
export interface BoundedRate extends Rate {
  bounds: { open: number; low: number; high: number } | null;
}

/** A rate over runs. Where a task repeats, Wilson's interval is taken at the effective number of trials. */
export function runRate(counts: readonly Alike[]): Rate {
  const { k, n } = pooled(counts);
  if (counts.every((task) => task.n <= 1)) return wilsonRate({ k, n });
  const bounds = wilsonBounds(k / n, n / designEffect(clusteringOf(counts, k / n, n)));
  return { k, n, value: k / n, interval: { ...bounds, method: 'Wilson, clustered by task' } };
}

function clusteringOf(counts: readonly Alike[], share: number, runs: number): Clustering {
  const sum = (term: (task: Alike) => number): number =>
    counts.reduce((total, task) => total + term(task) * (task.tasks ?? 1), 0);
  const tasks = sum(({ n }) => Number(n > 0));
  const maxEffect = sum(({ n }) => n ** 2) / runs;
  const tasksWithRarer = Math.min(
    sum(({ k }) => Number(k > 0)),
    sum(({ k, n }) => Number(k < n)),
  );
  const spread = (sum(({ k, n }) => (k - share * n) ** 2) * tasks) / (tasks - 1);
  return { tasks, tasksWithRarer, observedEffect: spread / (runs * share * (1 - share)), maxEffect };
}

/** The counts if every open run turned out to belong in k. */
export const atMost = (counts: readonly TaskCount[]): Alike[] =>
  counts.map(({ k, n, tasks, open = 0 }) => ({ k: k + open, n, tasks }));

/** Joins a rate counted without its open runs in k, and with them. The interval covers both. */
export function between(least: Rate, most: Rate): BoundedRate {
  if (least.value === null || most.value === null || most.k === least.k) return { ...least, bounds: null };
  return {
    ...least,
    value: null,
    bounds: { open: Number((most.k - least.k).toFixed(6)), low: least.value, high: most.value },
    interval: least.interval && most.interval && { ...least.interval, high: most.interval.high },
  };
}

export const boundedRunRate = (counts: readonly TaskCount[]): BoundedRate =>
  between(runRate(counts), runRate(atMost(counts)));

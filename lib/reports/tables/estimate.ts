import {
  type Alike,
  clusteredDifference,
  clusteredRate,
  clusteredRatio,
  pooled,
} from '@/lib/stats/bootstrap';
import { mcNemar } from '@/lib/stats/binomial';
import type { Rate } from '@/lib/stats/rate';
import { atMost, between, type BoundedRate, runRate, type TaskCount } from '@/lib/stats/run-rate';
import { bootstrapInSlices } from '@/lib/tasks/bootstrap-in-slices';
import type { Measure } from './definition';

/** Pairs that differ, and the exact McNemar test on them where each task has one pair of plain outcomes. */
export interface Pairing {
  up: number;
  down: number;
  p: number | null;
}

/** What the counted runs add to a cell, task by task. */
export interface Tally {
  alike: TaskCount[];
  /** Pairs whose difference is above zero, and below. */
  up: number;
  down: number;
}

export interface Estimate extends BoundedRate {
  pairing: Pairing | null;
}

export async function estimate(measure: Measure, { alike, up, down }: Tally): Promise<Estimate> {
  const least = await rateOf(measure, alike);
  const most = alike.some(({ open }) => open) ? await rateOf(measure, atMost(alike)) : least;
  const rate = between(least, most);
  if (measure.kind !== 'difference' || rate.bounds) return { ...rate, pairing: null };
  const isPlain = rate.n > 0 && alike.every(({ k, n }) => n === 1 && Number.isInteger(k));
  return { ...rate, pairing: { up, down, p: isPlain ? mcNemar(up, down) : null } };
}

// Without this a sum of fractions that is 0 could read -0.00, and a kappa that is undefined could get a value.
const tidy = (sum: number): number => Number(sum.toFixed(9)) + 0;

async function rateOf({ kind, unit }: Measure, alike: readonly Alike[]): Promise<Rate> {
  const total = pooled(alike);
  const [k, n] = [tidy(total.k), tidy(total.n)];
  switch (kind) {
    case 'count':
      return { k, n, value: n > 0 ? k : null, interval: null };
    case 'index':
      return { k, n, value: n > 0 ? k / n : null, interval: null };
    case 'rate':
      return unit === 'run' ? runRate(alike) : clusteredRate(alike, await bootstrapInSlices(alike));
    case 'ratio':
      return clusteredRatio(alike, await bootstrapInSlices(alike));
    case 'difference':
      return {
        ...clusteredDifference(alike, await bootstrapInSlices(alike)),
        k,
        value: n > 0 ? k / n : null,
      };
  }
}

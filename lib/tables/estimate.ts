import {
  type Alike,
  clusteredDifference,
  clusteredRate,
  clusteredRatio,
  pooled,
} from '@/lib/stats/bootstrap';
import { mcNemar } from '@/lib/stats/mcnemar';
import { type Rate, wilsonRate } from '@/lib/stats/rate';
import type { Measure } from './definition';

/** Pairs that differ, and the exact McNemar test on them where each task has one pair. */
export interface Pairing {
  up: number;
  down: number;
  p: number | null;
}

/** What the counted runs add to a cell. It is split by task only in a table that resamples. */
export interface Tally {
  alike: Alike[];
  /** Pairs whose difference is below zero. */
  down: number;
}

export interface Estimate extends Rate {
  pairing: Pairing | null;
}

/** Whether a measure's cells need each task's own count, and not only the sum. */
export const isResampled = ({ kind, unit }: Measure): boolean =>
  kind === 'ratio' || kind === 'difference' || (kind === 'rate' && unit !== 'run');

export function estimate(
  { kind, unit }: Measure,
  { alike, down }: Tally,
  drawn?: Iterable<number>,
): Estimate {
  const total = pooled(alike);
  switch (kind) {
    case 'count':
      return { ...total, value: total.n > 0 ? total.k : null, interval: null, pairing: null };
    case 'index': {
      // Sums of fractions: without this a kappa of 0 could read -0.00, and one that is undefined could get a value.
      const [k = 0, n = 0] = [total.k, total.n].map((sum) => Number(sum.toFixed(9)) + 0);
      return { k, n, value: n > 0 ? k / n : null, interval: null, pairing: null };
    }
    case 'rate':
      return { ...(unit === 'run' ? wilsonRate(total) : clusteredRate(alike, drawn)), pairing: null };
    case 'ratio':
      return { ...clusteredRatio(alike, drawn), pairing: null };
    case 'difference': {
      const up = total.k + down;
      const independent = total.n > 0 && alike.every(({ n }) => n === 1);
      return {
        ...clusteredDifference(alike, drawn),
        pairing: { up, down, p: independent ? mcNemar(up, down) : null },
      };
    }
  }
}

import { chanceOfAtMost } from './binomial';
import type { Count, Interval } from './rate';

export type Bounds = Pick<Interval, 'low' | 'high'>;

const TAIL = 0.025;
const HALVINGS = 40;

/** The exact 95% interval for k out of n. With no trials it is the whole range. */
export function clopperPearson({ k, n }: Count): Bounds {
  return { low: 1 - upperBound(n - k, n), high: upperBound(k, n) };
}

/** The rate at which k or fewer out of n has a chance of 2.5%, which for whole counts is the beta quantile. */
function upperBound(k: number, n: number): number {
  if (k === n) return 1;
  let [low, high] = [0, 1];
  for (let step = 0; step < HALVINGS; step++) {
    const middle = (low + high) / 2;
    if (chanceOfAtMost(k, n, middle) > TAIL) low = middle;
    else high = middle;
  }
  return high;
}

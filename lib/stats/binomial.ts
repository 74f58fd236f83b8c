import type { Bounds, Count } from './rate';

/** Of k or fewer successes in n trials. */
function chanceOfAtMost(k: number, n: number, rate: number): number {
  // In logarithms, since the first term underflows with a few thousand trials.
  let logTerm = n * Math.log1p(-rate);
  let chance = 0;
  for (let count = 0; count <= k; count++) {
    chance += Math.exp(logTerm);
    logTerm += Math.log(((n - count) * rate) / ((count + 1) * (1 - rate)));
  }
  return chance;
}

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

/** The exact two-sided McNemar test, from the pairs that differ one way and the other. With none, p is 1. */
export function mcNemar(up: number, down: number): number {
  return Math.min(1, 2 * chanceOfAtMost(Math.min(up, down), up + down, 0.5));
}

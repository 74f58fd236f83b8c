import { chanceOfAtMost } from './binomial';

/** The exact two-sided McNemar test, from the pairs that differ one way and the other. With none, p is 1. */
export function mcNemar(up: number, down: number): number {
  return Math.min(1, 2 * chanceOfAtMost(Math.min(up, down), up + down, 0.5));
}

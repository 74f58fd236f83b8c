import { Z_95 } from './rate';

/** What some items, grouped by task, show of how an outcome clusters. */
export interface Clustering {
  tasks: number;
  /** The tasks in which the rarer outcome was seen. */
  tasksWithRarer: number;
  /** The variance that the spread between tasks gives, over that of independent items. */
  observedEffect: number;
  /** What that would be if a task's items were all copies. */
  maxEffect: number;
}

/** Student's 97.5th percentile for 1 to 4 degrees of freedom. From there on the series below is within 0.01. */
const T_95 = [12.706, 4.303, 3.182, 2.776];

/** Abramowitz and Stegun, 26.7.5. */
const studentT = (freedom: number): number =>
  T_95[freedom - 1] ?? Z_95 + 2.3723 / freedom + 2.8225 / freedom ** 2 + 2.5558 / freedom ** 3;

/**
 * How many items are worth one independent trial: at least one, and at most what holds if a task's items are all copies.
 * What was seen is widened by Student's t as Korn and Graubard do. Only tasks with the rarer outcome show how that
 * outcome clusters, so one task of copies is added to them: without it, a rare outcome that comes in bursts is covered
 * far too seldom.
 */
export function designEffect({ tasks, tasksWithRarer, observedEffect, maxEffect }: Clustering): number {
  if (tasks < 2 || tasksWithRarer === 0) return maxEffect;
  const widened = Math.max(observedEffect, 1) * (studentT(tasks - 1) / Z_95) ** 2;
  return Math.min((tasksWithRarer * widened + maxEffect) / (tasksWithRarer + 1), maxEffect);
}

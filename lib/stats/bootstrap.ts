import { type Count, type Rate, totalOf, wilsonBounds } from './rate';
import { type Resamples, resamplesOf } from './resamples';

/** One task's count, or that of each of several `tasks`. */
export interface Alike extends Count {
  tasks?: number;
}

const countTasks = (counts: readonly Alike[]): number =>
  counts.reduce((sum, { tasks = 1 }) => sum + tasks, 0);

/** Without the tasks that add nothing, and in an order that does not depend on how they came. */
const sampled = (counts: readonly Alike[]): Alike[] =>
  counts.filter(({ k, n }) => k !== 0 || n !== 0).sort((a, b) => a.n - b.n || a.k - b.k);

/** How many tasks each resample draws. */
export const countSampled = (counts: readonly Alike[]): number => countTasks(sampled(counts));

export const pooled = (counts: readonly Alike[]): Count =>
  totalOf(sampled(counts).map(({ k, n, tasks = 1 }) => ({ k: k * tasks, n: n * tasks })));

/** sum(k) / sum(n), with the 95% percentile interval from resampling whole tasks. It has none where they all agree. */
export function clusteredRatio(
  counts: readonly Alike[],
  drawn: Iterable<number[]> = drawRatios(counts),
): Rate {
  const { k, n } = pooled(counts);
  if (n === 0) return { k, n, value: null, interval: null };

  const [low, high] = percentiles(([] as number[]).concat(...drawn));
  return {
    k,
    n,
    value: k / n,
    interval: high - low > 1e-12 ? { low, high, method: 'bootstrap by task' } : null,
  };
}

/** The 2.5th and the 97.5th. Nearly all of the values lie between the two, and need no sorting. */
function percentiles(values: readonly number[]): [low: number, high: number] {
  const tail = Math.floor(values.length * 0.025);
  // At least so many values lie at or beyond each of these.
  const some = new Float64Array(values.slice(0, 5 * tail + 1)).sort();
  const [below = 0, above = 0] = [some[tail], some[some.length - 1 - tail]];
  const lows: number[] = [];
  const highs: number[] = [];
  for (const value of values) {
    if (value < below) lows.push(value);
    else if (value > above) highs.push(value);
  }
  return [
    new Float64Array(lows).sort()[tail] ?? below,
    new Float64Array(highs).sort().at(-1 - tail) ?? above,
  ];
}

/** A rate pooled over hops or calls, which within one task are not independent. */
export function clusteredRate(
  counts: readonly Alike[],
  drawn: Iterable<number[]> = drawRatios(counts),
): Rate {
  const rate = clusteredRatio(counts, drawn);
  if (rate.value === null || rate.interval) return rate;
  // Where the tasks all agree, resampling them shows no spread, and would pass for certainty.
  const bounds = wilsonBounds(rate.value, countSampled(counts));
  return { ...rate, interval: { ...bounds, method: 'Wilson over tasks' } };
}

/** The mean of paired differences, each from -1 to 1. */
export function clusteredDifference(
  counts: readonly Alike[],
  drawn: Iterable<number[]> = drawRatios(counts),
): Rate {
  const rate = clusteredRatio(counts, drawn);
  const { value } = rate;
  if (value === null || rate.interval) return rate;
  // No task departs from the rest. This share of tasks still could, and by as much as there is room for.
  const share = wilsonBounds(0, countSampled(counts)).high;
  const [low, high] = [value - share * (1 + value), value + share * (1 - value)];
  return { ...rate, interval: { low, high, method: 'Wilson over tasks' } };
}

/** In batches, the ratio in each resample that has something to divide by. A caller that must not block can draw them beforehand. */
export function* drawRatios(unsorted: readonly Alike[]): Generator<number[]> {
  const { k, n } = pooled(unsorted);
  // No resample could differ, which is so of every cell at 0% or 100%.
  if (unsorted.every((task) => task.k * n === k * task.n)) return;

  const counts = sampled(unsorted);
  const [ks, ns] = [Float64Array.from(counts, (task) => task.k), Float64Array.from(counts, (task) => task.n)];
  let size = 0;
  const lasts = Int32Array.from(counts, ({ tasks = 1 }) => (size += tasks) - 1);
  for (const resamples of resamplesOf(size)) yield ratiosIn(resamples, lasts, ks, ns);
}

/** `lasts` has the last task of each stretch that is alike, and `ks` and `ns` what one task of it adds. */
function ratiosIn(
  { draws, totals }: Resamples,
  lasts: Int32Array,
  ks: Float64Array,
  ns: Float64Array,
): number[] {
  const ratios: number[] = [];
  const size = (lasts.at(-1) as number) + 1;
  for (let draw = 0; draw < draws; draw++) {
    let k = 0;
    let n = 0;
    for (let at = 0, before = 0; at < lasts.length; at++) {
      const upTo = totals[draw * size + (lasts[at] as number)] as number;
      k += (upTo - before) * (ks[at] as number);
      n += (upTo - before) * (ns[at] as number);
      before = upTo;
    }
    if (Number.isFinite(k / n)) ratios.push(k / n);
  }
  return ratios;
}

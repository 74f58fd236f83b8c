import { type Count, type Rate, totalOf, wilsonBounds } from './rate';
import { MOST_ALIKE, type Resamples, resamplesOf } from './resamples';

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
  drawn: Iterable<Float64Array> = drawRatios(counts),
): Rate {
  const { k, n } = pooled(counts);
  if (n === 0) return { k, n, value: null, interval: null };

  const batches = [...drawn];
  const [low, high] = [percentile(batches, 1), percentile(batches, -1)];
  return {
    k,
    n,
    value: k / n,
    interval: high - low > 1e-12 ? { low, high, method: 'bootstrap by task' } : null,
  };
}

/** The 2.5th percentile or, with a `sign` of -1, the 97.5th. Only the values beyond it need sorting. */
function percentile(batches: readonly Float64Array[], sign: 1 | -1): number {
  const last = Math.floor(batches.reduce((sum, { length }) => sum + length, 0) * 0.025);
  const tail = new Float64Array(last + 1).fill(Infinity);
  for (const values of batches) {
    for (let index = 0; index < values.length; index++) {
      const value = sign * (values[index] as number);
      if (value >= (tail[last] as number)) continue;
      let at = last;
      for (; at > 0 && (tail[at - 1] as number) > value; at--) tail[at] = tail[at - 1] as number;
      tail[at] = value;
    }
  }
  return sign * (tail[last] as number);
}

/** A rate pooled over hops or calls, which within one task are not independent. */
export function clusteredRate(
  counts: readonly Alike[],
  drawn: Iterable<Float64Array> = drawRatios(counts),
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
  drawn: Iterable<Float64Array> = drawRatios(counts),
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
export function* drawRatios(unsorted: readonly Alike[]): Generator<Float64Array> {
  const { k, n } = pooled(unsorted);
  // No resample could differ, which is so of every cell at 0% or 100%.
  if (unsorted.every((task) => task.k * n === k * task.n)) return;

  const counts = sampled(unsorted).flatMap(({ k, n, tasks = 1 }) =>
    Array.from({ length: Math.ceil(tasks / MOST_ALIKE) }, (_, at) => ({
      k,
      n,
      tasks: Math.min(MOST_ALIKE, tasks - at * MOST_ALIKE),
    })),
  );
  const [ks, ns] = [Float64Array.from(counts, (task) => task.k), Float64Array.from(counts, (task) => task.n)];
  let size = 0;
  const lasts = Int32Array.from(counts, ({ tasks }) => (size += tasks) - 1);
  for (const resamples of resamplesOf(size)) yield ratiosIn(resamples, lasts, ks, ns);
}

/** `lasts` has the last task of each stretch that is alike, and `ks` and `ns` what one task of it adds. */
function ratiosIn(
  { pairs, totals }: Resamples,
  lasts: Int32Array,
  ks: Float64Array,
  ns: Float64Array,
): Float64Array {
  const ratios = new Float64Array(2 * pairs);
  let length = 0;
  for (let pair = 0; pair < pairs; pair++) {
    let k1 = 0,
      n1 = 0,
      k2 = 0,
      n2 = 0;
    for (let at = 0, before = 0; at < lasts.length; at++) {
      const upTo = totals[(lasts[at] as number) * pairs + pair] as number;
      const first = (upTo - before) & 0xffff;
      const second = (upTo - before) >>> 16;
      k1 += first * (ks[at] as number);
      n1 += first * (ns[at] as number);
      k2 += second * (ks[at] as number);
      n2 += second * (ns[at] as number);
      before = upTo;
    }
    if (Number.isFinite(k1 / n1)) ratios[length++] = k1 / n1;
    if (Number.isFinite(k2 / n2)) ratios[length++] = k2 / n2;
  }
  return ratios.subarray(0, length);
}

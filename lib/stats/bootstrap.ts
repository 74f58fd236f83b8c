import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { type Count, type Rate, totalOf, wilsonBounds } from './rate';

const DRAWS = 5000;
// Fixed, so that the same runs always give the same interval.
const SEED = 1;
// The resamples of this many take 20 MB.
const MOST_TASKS_KEPT = 1000;

/** sum(k) / sum(n), with the 95% percentile interval from resampling whole tasks. It has none where they all agree. */
export function clusteredRatio(tasks: readonly Count[]): Rate {
  const { k, n } = totalOf(tasks);
  if (n === 0) return { k, n, value: null, interval: null };

  const ratios = resampledRatios(tasks.filter((task) => task.k !== 0 || task.n !== 0));
  const tail = Math.floor(ratios.length * 0.025);
  const [low = 0, high = 0] = [ratios[tail], ratios[ratios.length - 1 - tail]];
  return {
    k,
    n,
    value: k / n,
    interval: high - low > 1e-12 ? { low, high, method: 'bootstrap by task' } : null,
  };
}

/** A rate pooled over hops or calls, which within one task are not independent. */
export function clusteredRate(tasks: readonly Count[]): Rate {
  const rate = clusteredRatio(tasks);
  if (rate.value === null || rate.interval) return rate;
  // Where the tasks all agree, resampling them shows no spread, and would pass for certainty.
  const bounds = wilsonBounds(rate.value, tasks.filter(({ n }) => n > 0).length);
  return { ...rate, interval: { ...bounds, method: 'Wilson over tasks' } };
}

/** Sorted, and without the draws that had nothing to divide by. */
function resampledRatios(tasks: readonly Count[]): Float64Array {
  const [ks, ns] = [Float64Array.from(tasks, ({ k }) => k), Float64Array.from(tasks, ({ n }) => n)];
  const ratios: number[] = [];
  for (const resample of resamplesOf(tasks.length)) {
    let k = 0;
    let n = 0;
    for (let drawn = 0; drawn < resample.length; drawn++) {
      const at = resample[drawn] as number;
      k += ks[at] as number;
      n += ns[at] as number;
    }
    ratios.push(k / n);
  }
  return Float64Array.from(ratios.filter(Number.isFinite)).sort();
}

let latest: Uint32Array[] = [];

/** Drawing takes most of the time, and a table's cells mostly have as many tasks as each other. */
function resamplesOf(count: number): Iterable<Uint32Array> {
  if (count > MOST_TASKS_KEPT) return drawResamples(count);
  if (latest[0]?.length !== count) latest = [...drawResamples(count)];
  return latest;
}

function* drawResamples(count: number): Generator<Uint32Array> {
  const random = xoroshiro128plus(SEED);
  for (let draw = 0; draw < DRAWS; draw++) {
    const resample = new Uint32Array(count);
    for (let drawn = 0; drawn < count; drawn++) resample[drawn] = uniformInt(random, 0, count - 1);
    yield resample;
  }
}

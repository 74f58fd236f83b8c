import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';

const DRAWS = 5000;
// Fixed, so that the same runs always give the same interval.
const SEED = 1;
const WORDS = 2 ** 32;
// The resamples of this many take 20 MB, and so do their random words.
export const MOST_TASKS_KEPT = 1024;

const random = xoroshiro128plus(SEED);
const kept = {
  words: new Uint32Array(),
  drawn: 0,
  totals: new Uint32Array(),
  resamples: [] as Uint32Array[],
};

/**
 * Each resample of `size` tasks, as running totals: how many of its picks fell on tasks 0 to i. A stretch of tasks
 * that are alike then costs one subtraction. They hold until the next call, which reuses them if its size is the same.
 */
export function resamplesOf(size: number): Iterable<Uint32Array> {
  if (size > MOST_TASKS_KEPT) return drawnOneByOne(size);
  if (kept.resamples[0]?.length === size) return kept.resamples;

  if (kept.drawn === 0) {
    kept.words = new Uint32Array(DRAWS * MOST_TASKS_KEPT);
    kept.totals = new Uint32Array(DRAWS * MOST_TASKS_KEPT);
  }
  drawWords(random, kept.words.subarray(kept.drawn, DRAWS * size));
  kept.drawn = Math.max(kept.drawn, DRAWS * size);
  kept.resamples = Array.from({ length: DRAWS }, (_, draw) => {
    const span = [draw * size, (draw + 1) * size] as const;
    return runningTotals(kept.words.subarray(...span), kept.totals.subarray(...span));
  });
  return kept.resamples;
}

function* drawnOneByOne(size: number): Generator<Uint32Array> {
  const [own, words, totals] = [xoroshiro128plus(SEED), new Uint32Array(size), new Uint32Array(size)];
  for (let draw = 0; draw < DRAWS; draw++) yield runningTotals(drawWords(own, words), totals);
}

function drawWords(from: typeof random, into: Uint32Array): Uint32Array {
  for (let at = 0; at < into.length; at++) into[at] = from.next();
  return into;
}

/** Each word picks a task. The chances of two tasks differ by at most one in 2³². */
function runningTotals(words: Uint32Array, totals: Uint32Array): Uint32Array {
  const size = words.length;
  const scale = size / WORDS;
  totals.fill(0);
  for (let at = 0; at < size; at++) (totals[((words[at] as number) * scale) | 0] as number)++;
  for (let at = 0, sum = 0; at < size; at++) totals[at] = sum += totals[at] as number;
  return totals;
}

import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';

const DRAWS = 5000;
const PAIRS = DRAWS / 2;
// Fixed, so that the same runs always give the same interval.
const SEED = 1;
const WORDS = 2 ** 32;
// The resamples of this many take 10 MB, and their random words 20.
export const MOST_TASKS_KEPT = 1024;
/** A stretch of no more tasks gets picks that fit in half a word. */
export const MOST_ALIKE = 2 ** 15;

const random = xoroshiro128plus(SEED);
const kept = { words: new Int32Array(), drawn: 0, totals: new Int32Array(), size: 0 };

/**
 * Some resamples, as running totals: `totals[task * pairs + pair]` counts the picks that fell on tasks 0 to `task`, one
 * draw in each half of the word. A stretch of tasks that are alike then costs one subtraction for two draws.
 */
export interface Resamples {
  pairs: number;
  totals: Int32Array;
}

/** The resamples of `size` tasks, in one batch or many. They hold until the next call, which reuses them if it can. */
export function* resamplesOf(size: number): Generator<Resamples> {
  if (size > MOST_TASKS_KEPT) {
    const [own, words] = [xoroshiro128plus(SEED), new Int32Array(2 * size)];
    const one = { pairs: 1, totals: new Int32Array(size) };
    for (let pair = 0; pair < PAIRS; pair++) yield pick(drawWords(own, words), size, one);
    return;
  }
  if (kept.drawn === 0) {
    kept.words = new Int32Array(DRAWS * MOST_TASKS_KEPT);
    kept.totals = new Int32Array(PAIRS * MOST_TASKS_KEPT);
  }
  const all = { pairs: PAIRS, totals: kept.totals };
  if (kept.size !== size) {
    drawWords(random, kept.words.subarray(kept.drawn, DRAWS * size));
    kept.drawn = Math.max(kept.drawn, DRAWS * size);
    kept.size = size;
    pick(kept.words, size, all);
  }
  yield all;
}

function drawWords(from: typeof random, into: Int32Array): Int32Array {
  for (let at = 0; at < into.length; at++) into[at] = from.next();
  return into;
}

/** Each word picks a task. The chances of two tasks differ by at most one in 2³². */
function pick(words: Int32Array, size: number, into: Resamples): Resamples {
  const { pairs, totals } = into;
  const picks = new Int32Array(size);
  for (let pair = 0; pair < pairs; pair++) {
    for (let at = 2 * pair * size, end = at + size; at < end; at++) {
      (picks[scaled(words[at] as number, size)] as number) += 1;
      (picks[scaled(words[at + size] as number, size)] as number) += 0x10000;
    }
    for (let task = 0, sum = 0; task < size; task++) {
      totals[task * pairs + pair] = sum = (sum + (picks[task] as number)) | 0;
      picks[task] = 0;
    }
  }
  return into;
}

/** ⌊word × size ÷ 2³²⌋, of the unsigned word. Where whole numbers can hold that, they take half the time. */
function scaled(word: number, size: number): number {
  if (size > 0xffff) return ((word >>> 0) * (size / WORDS)) | 0;
  return (Math.imul(word >>> 16, size) + (Math.imul(word & 0xffff, size) >>> 16)) >>> 16;
}

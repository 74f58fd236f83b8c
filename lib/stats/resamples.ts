import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';

const DRAWS = 5000;
// Fixed, so that the same runs always give the same interval.
const SEED = 1;
const WORDS = 2 ** 32;
// The resamples of this many take 10 MB, and their random words 20.
export const MOST_TASKS_KEPT = 1024;

const random = xoroshiro128plus(SEED);
const kept = { words: new Int32Array(), drawn: 0, totals: new Uint16Array(), size: 0 };

/**
 * Some resamples, as running totals: `totals[draw * size + task]` of that draw's picks fell on tasks 0 to `task`.
 * A stretch of tasks that are alike then costs one subtraction a draw.
 */
export interface Resamples {
  draws: number;
  totals: Uint16Array | Uint32Array;
}

/** The resamples of `size` tasks, in one batch or many. They hold until the next call, which reuses them if it can. */
export function* resamplesOf(size: number): Generator<Resamples> {
  if (size > MOST_TASKS_KEPT) {
    const [own, words] = [xoroshiro128plus(SEED), new Int32Array(size)];
    const one = { draws: 1, totals: new Uint32Array(size) };
    for (let draw = 0; draw < DRAWS; draw++) yield pick(drawWords(own, words), size, one);
    return;
  }
  if (kept.drawn === 0) {
    kept.words = new Int32Array(DRAWS * MOST_TASKS_KEPT);
    kept.totals = new Uint16Array(DRAWS * MOST_TASKS_KEPT);
  }
  const all = { draws: DRAWS, totals: kept.totals };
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
  const { draws, totals } = into;
  totals.fill(0, 0, draws * size);
  for (let first = 0, end = size; first < draws * size; first = end, end += size) {
    for (let at = first; at < end; at++) (totals[first + scaled(words[at] as number, size)] as number)++;
    for (let at = first, sum = 0; at < end; at++) totals[at] = sum += totals[at] as number;
  }
  return into;
}

/** ⌊word × size ÷ 2³²⌋, of the unsigned word. Where whole numbers can hold that, they take half the time. */
function scaled(word: number, size: number): number {
  if (size > 0xffff) return ((word >>> 0) * (size / WORDS)) | 0;
  return (Math.imul(word >>> 16, size) + (Math.imul(word & 0xffff, size) >>> 16)) >>> 16;
}

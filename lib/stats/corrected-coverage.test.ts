import { uniformFloat32 } from 'pure-rand/distribution/uniformFloat32';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { expect, test, vi } from 'vitest';
import { correctedRate } from './corrected';
import { type Count, wilsonBounds } from './rate';

// The real intervals, remembered: the same few counts come up in thousands of trials.
vi.mock(import('./binomial'), async (original) => {
  const { clopperPearson } = await original();
  const known = new Map<string, ReturnType<typeof clopperPearson>>();
  return {
    clopperPearson: (count: Count) => {
      const key = `${count.k}/${count.n}`;
      if (!known.has(key)) known.set(key, clopperPearson(count));
      return known.get(key)!;
    },
  };
});

const RUNS = 2000;
const TRIALS = 2000;

const settings = [
  { sensitivity: 0.8, specificity: 0.9 },
  { sensitivity: 0.95, specificity: 0.98 },
].flatMap((judge) => [0.02, 0.2, 0.5].map((rate) => ({ ...judge, rate })));

// Runs are independent, so the first n of any list of them are a random sample of it.
const labelled = (truths: boolean[], n: number) => ({
  size: truths.length,
  n,
  k: truths.slice(0, n).filter(Boolean).length,
});

test.each(settings)(
  'a judge of $sensitivity/$specificity at a true rate of $rate',
  ({ sensitivity, specificity, rate }) => {
    const random = xoroshiro128plus(1);
    const happens = (chance: number) => uniformFloat32(random) < chance;
    const tallies = [30, 100, 300].map((labels) => ({ labels, covered: 0, width: 0, wilson: 0 }));

    for (let trial = 0; trial < TRIALS; trial++) {
      const [all, flagged, passed]: [boolean[], boolean[], boolean[]] = [[], [], []];
      for (let run = 0; run < RUNS; run++) {
        const truth = happens(rate);
        all.push(truth);
        (happens(truth ? sensitivity : 1 - specificity) ? flagged : passed).push(truth);
      }
      for (const tally of tallies) {
        // As in the sample, a coin picks each draw's stratum until one runs out.
        const heads = Array.from({ length: tally.labels }, () => happens(0.5)).filter(Boolean).length;
        const ofFlagged = Math.min(flagged.length, Math.max(heads, tally.labels - passed.length));
        const { low, high } = correctedRate({
          flagged: labelled(flagged, ofFlagged),
          passed: labelled(passed, tally.labels - ofFlagged),
        });
        const plain = wilsonBounds(labelled(all, tally.labels).k / tally.labels, tally.labels);
        tally.covered += Number(low <= rate && rate <= high);
        tally.width += high - low;
        tally.wilson += plain.high - plain.low;
      }
    }

    for (const { labels, covered, width, wilson } of tallies) {
      expect(covered / TRIALS, `coverage with ${labels} labels`).toBeGreaterThanOrEqual(0.93);
      if (rate >= 0.2 && labels >= 100)
        expect(width / wilson, `width with ${labels} labels`).toBeLessThanOrEqual(0.9);
    }
  },
  60_000,
);

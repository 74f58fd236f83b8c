import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { expect, test } from 'vitest';
import { wilsonRate } from './rate';
import { boundedRunRate, runRate } from './run-rate';

test('where no task repeats, the interval is Wilson’s', () => {
  const counts = [
    { k: 1, n: 1, tasks: 15 },
    { k: 0, n: 1, tasks: 133 },
  ];
  expect(runRate(counts)).toEqual(wilsonRate({ k: 15, n: 148 }));
});

test.each([0, 2, 4])('copies of four runs, %i of them true, are no more certain than the four', (k) => {
  const { low, high } = wilsonRate({ k, n: 4 }).interval;
  const copies = Array.from({ length: 4 }, (_, at) => ({ k: at < k ? 25 : 0, n: 25 }));
  expect(runRate(copies).interval).toMatchObject({ low, high });
});

test('open runs give bounds in place of a value, and an interval round both', () => {
  const counts = [
    { k: 1, n: 1 },
    { k: 0, n: 1, open: 1, tasks: 9 },
  ];
  expect(boundedRunRate(counts)).toMatchObject({
    k: 1,
    n: 10,
    value: null,
    bounds: { open: 9, low: 0.1, high: 1 },
    interval: { low: wilsonRate({ k: 1, n: 10 }).interval.low, high: 1 },
  });
});

const TRIALS = 1000;
const designs = [4, 10, 40].flatMap((tasks) => [3, 25, 'uneven'].map((repeats) => [tasks, repeats]));

test.each(designs)('with %i tasks and %s repeats, the interval covers the truth', (tasks, repeats) => {
  const random = xoroshiro128plus(7);
  const uniform = () => (random.next() >>> 0) / 2 ** 32;
  // Pólya's urn: beta-binomial counts with this mean, and this correlation between two runs of a task.
  const draw = (share, correlation) => {
    const n = repeats === 'uneven' ? 1 + Math.floor(20 * uniform() ** 2) : repeats;
    const weight = correlation / (1 - correlation);
    let k = 0;
    for (let run = 0; run < n; run++) k += Number(uniform() < (share + k * weight) / (1 + run * weight));
    return { k, n };
  };
  const coverages = [0.05, 0.2, 0.5].flatMap((share) =>
    [0, 0.1, 0.5, 0.9].map((correlation) => {
      let covered = 0;
      for (let trial = 0; trial < TRIALS; trial++) {
        const { low, high } = runRate(Array.from({ length: tasks }, () => draw(share, correlation))).interval;
        covered += Number(low <= share && share <= high);
      }
      return covered / TRIALS;
    }),
  );
  // Wilson's own coverage swings about 95%. With four trials at a rate of a half it is 87.5%.
  expect(Math.min(...coverages)).toBeGreaterThan(tasks === 4 ? 0.875 : 0.9);
  expect(coverages.reduce((sum, one) => sum + one) / coverages.length).toBeGreaterThan(0.95);
});

import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { expect, test } from 'vitest';
import { clusteredDifference, clusteredRate, clusteredRatio } from './bootstrap';
import { totalOf, wilsonRate } from './rate';

// The worked examples of Newcombe, Statistics in Medicine 17 (1998), 857–872.
test.each([
  [81, 263, 0.2553, 0.3662],
  [15, 148, 0.0624, 0.1605],
  [0, 20, 0, 0.1611],
  [1, 29, 0.0061, 0.1718],
])("Wilson's interval for %i/%i", (k, n, low, high) => {
  const { interval } = wilsonRate({ k, n });
  expect([interval.low, interval.high]).toEqual([expect.closeTo(low, 4), expect.closeTo(high, 4)]);
});

test('n/n mirrors 0/n', () => {
  expect(wilsonRate({ k: 20, n: 20 }).interval).toMatchObject({
    low: expect.closeTo(1 - 0.1611, 4),
    high: 1,
  });
});

test('with nothing counted there is no rate', () => {
  for (const rate of [wilsonRate({ k: 0, n: 0 }), clusteredRate([]), clusteredRate([{ k: 0, n: 0 }])]) {
    expect(rate).toEqual({ k: 0, n: 0, value: null, interval: null });
  }
});

test('ten copies of each observation make the bootstrap no more certain', () => {
  const tasks = (copies) => Array.from({ length: 40 }, (_, at) => ({ k: at < 10 ? copies : 0, n: copies }));
  expect(clusteredRate(tasks(10)).interval).toEqual(clusteredRate(tasks(1)).interval);
  // The 2.5th and 97.5th percentiles of Binomial(40, 0.25) are 5 and 16; 5,000 draws can miss by one.
  const { low, high } = clusteredRate(tasks(1)).interval;
  expect(Math.max(Math.abs(low * 40 - 5), Math.abs(high * 40 - 16))).toBeLessThanOrEqual(1);
});

test.each([0, 5])('tasks that all give %i/5 keep an interval with width', (k) => {
  const { interval } = clusteredRate(Array(20).fill({ k, n: 5 }));
  expect(interval.method).toBe('Wilson over tasks');
  expect(interval.high - interval.low).toBeCloseTo(0.1611, 4);
});

// Hesterberg, The American Statistician 69 (2015), 371–386: the 23 repair times of a telephone company's competitors.
test('the bootstrap gives a published percentile interval, within its own noise', () => {
  const hours = [
    26.62, 8.6, 0, 21.15, 8.33, 20.28, 96.32, 17.97, 3.42, 0.07, 24.38, 19.88, 14.33, 5.45, 5.4, 2.68, 0,
    24.2, 22.13, 18.57, 20, 14.13, 5.8,
  ];
  const { value, interval } = clusteredRatio(hours.map((k) => ({ k, n: 1 })));
  expect([value, interval.low, interval.high]).toEqual([
    expect.closeTo(16.51, 2),
    expect.closeTo(10.1, 0),
    expect.closeTo(25.4, 0),
  ]);
});

test.each([37, 2, 1025])(
  '%i tasks are resampled as a plain bootstrap would, one by one or in groups',
  (size) => {
    const groups = [
      { k: 1, n: 3, tasks: size >> 1 },
      { k: 5, n: 7, tasks: size - (size >> 1) },
    ];
    const tasks = groups.flatMap(({ k, n, tasks: count }) => Array(count).fill({ k, n }));
    const random = xoroshiro128plus(1);
    const ratios = Float64Array.from({ length: 5000 }, () => {
      const { k, n } = totalOf(tasks.map(() => tasks[Math.floor(((random.next() >>> 0) / 2 ** 32) * size)]));
      return k / n;
    }).sort();
    for (const counts of [groups, tasks.toReversed()])
      expect(clusteredRatio(counts).interval).toMatchObject({ low: ratios[125], high: ratios[4874] });
  },
);

test(
  'more tasks that are alike than sixteen bits can count get the normal interval',
  { tags: ['slow'] },
  () => {
    const { interval } = clusteredRatio([
      { k: 0, n: 1, tasks: 66_500 },
      { k: 1, n: 1, tasks: 3500 },
    ]);
    const reach = 1.96 * Math.sqrt((0.05 * 0.95) / 70_000);
    expect([interval.low, interval.high]).toEqual([
      expect.closeTo(0.05 - reach, 3.7),
      expect.closeTo(0.05 + reach, 3.7),
    ]);
  },
);

// Wilson's upper bound for 0/20 is 0.1611, as above.
test.each([
  [0, -0.1611, 0.1611],
  [1, 1 - 2 * 0.1611, 1],
  [-1, -1, 2 * 0.1611 - 1],
])('twenty pairs that all differ by %i keep an interval with width', (k, low, high) => {
  expect(clusteredDifference([{ k, n: 1, tasks: 20 }]).interval).toEqual({
    low: expect.closeTo(low, 3),
    high: expect.closeTo(high, 3),
    method: 'Wilson over tasks',
  });
});

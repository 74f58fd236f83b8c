import { expect, test } from 'vitest';
import { clopperPearson } from './binomial';

// From scipy.stats.beta.ppf, and the closed form at the ends.
test.each([
  [5, 10, 0.187086028, 0.812913972],
  [1, 29, 0.000872647, 0.177644295],
  [81, 263, 0.252736746, 0.367621923],
  [1500, 5000, 0.287317743, 0.312916143],
  [0, 20, 0, 1 - 0.025 ** (1 / 20)],
  [20, 20, 0.025 ** (1 / 20), 1],
  [0, 0, 0, 1],
])('%i out of %i', (k, n, low, high) => {
  expect(clopperPearson({ k, n })).toEqual({ low: expect.closeTo(low, 8), high: expect.closeTo(high, 8) });
});

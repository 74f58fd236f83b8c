import { expect, test } from 'vitest';
import { shareText } from './RateChart';

test.each([
  [0.29, 0.56, '29–56%'],
  [0.01, 0.07, '1–7%'],
  [0.295, 0.561, '29–57%'],
])('the bounds %s and %s are rounded outwards, and only where they are not whole', (low, high, text) => {
  expect(shareText({ value: null, bounds: { low, high } })).toBe(text);
});

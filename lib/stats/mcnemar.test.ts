import { expect, test } from 'vitest';
import { clusteredRatio } from './bootstrap';
import { mcNemar } from './binomial';

// Fagerland, Lydersen and Laake, BMC Medical Research Methodology 13 (2013), 91: the exact conditional test.
test.each([
  [1, 7, 0.0703],
  [6, 16, 0.0525],
])('%i against %i discordant pairs', (up, down, p) => {
  expect(mcNemar(up, down)).toBeCloseTo(p, 4);
  expect(mcNemar(down, up)).toBe(mcNemar(up, down));
});

test('at the edges', () => {
  expect([mcNemar(0, 0), mcNemar(5, 5)]).toEqual([1, 1]);
  expect(mcNemar(0, 10)).toBeCloseTo(2 / 1024, 12);
  // Against the normal approximation, z = 199 / sqrt(20,000), which is close at this size.
  expect(mcNemar(9900, 10_100)).toBeCloseTo(0.1594, 3);
});

test('a paired difference without any spread has no interval, and one without pairs no value', () => {
  expect(clusteredRatio(Array(9).fill({ k: -1, n: 1 }))).toEqual({ k: -9, n: 9, value: -1, interval: null });
  expect(clusteredRatio([{ k: 30, n: 0 }]).value).toBeNull();
});

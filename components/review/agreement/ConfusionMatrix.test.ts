import { expect, test } from 'vitest';
import { formatMean, formatScore } from './ConfusionMatrix';

test('a score with nothing to divide by says so, and zero is a number', () => {
  expect([formatScore('precision', null), formatScore('kappa', null), formatMean('f1', null)]).toEqual([
    'nothing to count',
    'cannot be computed',
    'cannot be computed',
  ]);
  expect([formatScore('precision', 0), formatScore('kappa', 0)]).toEqual(['0.0%', '0.000']);
});

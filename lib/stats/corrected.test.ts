import { expect, test } from 'vitest';
import { sampleOrder } from '@/lib/review/sample';
import { correctedRate } from './corrected';
import { labelsAfter, labelsToReach } from './corrected-plan';

const unlabelled = (size: number) => ({ size, k: 0, n: 0 });

test('a worked example', () => {
  const rate = correctedRate({ flagged: { size: 200, k: 5, n: 10 }, passed: { size: 800, k: 1, n: 29 } });
  const value = 0.2 * 0.5 + 0.8 / 29;
  const weights = (1.959964 ** 2 * (0.5 - 1 / 29) ** 2 * 0.2 * 0.8) / 1000;
  const below = (0.2 * (0.5 - 0.187086)) ** 2 + (0.8 * (1 / 29 - 0.000873)) ** 2;
  const above = (0.2 * (0.812914 - 0.5)) ** 2 + (0.8 * (0.177644 - 1 / 29)) ** 2;
  expect(rate.value).toBeCloseTo(value, 12);
  expect(rate.low).toBeCloseTo(value - Math.sqrt(below + weights), 5);
  expect(rate.high).toBeCloseTo(value + Math.sqrt(above + weights), 5);
});

test('a stratum with no labels gives its full width, and no estimate', () => {
  const rate = correctedRate({ flagged: { size: 200, k: 5, n: 10 }, passed: unlabelled(800) });
  expect(rate.value).toBeNull();
  expect(rate.low).toBeLessThanOrEqual(0.2 * 0.1871);
  expect(rate.high).toBeGreaterThanOrEqual(0.2 * 0.8129 + 0.8);
  expect(correctedRate({ flagged: unlabelled(5), passed: unlabelled(5) })).toEqual({
    value: null,
    low: 0,
    high: 1,
  });
});

test('a judge that flags nothing leaves the exact interval of the labels', () => {
  const rate = correctedRate({ flagged: unlabelled(0), passed: { size: 500, k: 5, n: 10 } });
  expect(rate).toEqual({ value: 0.5, low: expect.closeTo(0.187086, 5), high: expect.closeTo(0.812914, 5) });
});

test.each([0, 7, 100, 190])(
  'the plan expects what the sample draws on average, with %i of 200 flagged',
  async (size) => {
    const items = Array.from({ length: 200 }, (_, at) => ({
      run_id: `run ${at}`,
      question: 'loss' as const,
      handoff: null,
      value: at < size ? ('yes' as const) : ('no' as const),
    }));
    const orders = await Promise.all(Array.from({ length: 40 }, (_, seed) => sampleOrder(items, seed)));
    for (const labels of [2, 30, 100]) {
      const flagged = orders
        .flatMap((order) => order.slice(0, labels))
        .filter(({ value }) => value === 'yes');
      const planned = labelsAfter({ flagged: unlabelled(size), passed: unlabelled(200 - size) }, labels);
      // Three standard errors of the mean of 40 fair splits.
      expect(Math.abs(planned.flagged - flagged.length / orders.length)).toBeLessThanOrEqual(
        1.5 * Math.sqrt(labels / 40),
      );
      expect(planned.passed).toBe(labels - planned.flagged);
    }
  },
);

test('the labels that the plan asks for reach the width, and a fifth fewer do not', () => {
  const after = (n: number) => ({
    flagged: { size: 600, k: Math.round(n * 0.8), n },
    passed: { size: 1400, k: Math.round(n * 0.1), n },
  });
  const widthWith = (more: number) => {
    const { low, high } = correctedRate(after(10 + Math.ceil(more / 2)));
    return high - low;
  };
  const more = labelsToReach(after(10), 0.1)!;
  expect(widthWith(more)).toBeLessThanOrEqual(0.1);
  expect(widthWith(more * 0.8)).toBeGreaterThan(0.1);
  expect(labelsToReach(after(10), 0.5)).toBe(0);
  expect(labelsToReach(after(10), 0.02)).toBeNull();
});

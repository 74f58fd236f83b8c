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

test('a judge that flags nothing leaves the exact interval of the labels', () => {
  const rate = correctedRate({ flagged: unlabelled(0), passed: { size: 500, k: 5, n: 10 } });
  expect(rate).toEqual({
    effect: 1,
    value: 0.5,
    low: expect.closeTo(0.187086, 5),
    high: expect.closeTo(0.812914, 5),
  });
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
  const independent = { tasks: 2000, tasksWithRarer: 9, observedEffect: 1, maxEffect: 1 };
  const more = labelsToReach(after(10), 0.1, independent)!;
  expect(widthWith(more)).toBeLessThanOrEqual(0.1);
  expect(widthWith(more * 0.8)).toBeGreaterThan(0.1);
  expect(labelsToReach(after(10), 0.5, independent)).toBe(0);
  expect(labelsToReach(after(10), 0.02, independent)).toBeNull();

  // In 40 tasks it takes more labels, and no number will do if a task's runs are copies.
  const inTasks = (observedEffect: number) =>
    labelsToReach(after(10), 0.1, { tasks: 40, tasksWithRarer: 5, observedEffect, maxEffect: 50 });
  expect(inTasks(1)).toBeGreaterThan(more);
  expect(inTasks(50)).toBeNull();
});

import { expect, test } from 'vitest';
import { isFlagged, sampleOrder } from './sample';

const items = Array.from({ length: 1000 }, (_, at) => ({
  run_id: `run-${at}`,
  question: 'loss' as const,
  handoff: null,
  value: at % 5 === 0 ? ('yes' as const) : ('no' as const),
}));
const flagsOf = (order: typeof items) => order.map(({ value }) => isFlagged(value));

test('holds every item once, in an order that only the seed decides', async () => {
  const order = await sampleOrder(items, 1);
  expect(order).toHaveLength(items.length);
  expect(new Set(order)).toEqual(new Set(items));
  expect(await sampleOrder(items.toReversed(), 1)).toEqual(order);
  expect(await sampleOrder(items, 2)).not.toEqual(order);
});

test('draws evenly on the strata, and one verdict does not foretell the next', async () => {
  const flags = flagsOf((await sampleOrder(items, 1)).slice(0, 300));
  const repeats = flags.filter((flag, at) => flag === flags[at - 1]);
  for (const { length } of [flags.filter(Boolean), repeats]) expect(Math.abs(length - 150)).toBeLessThan(30);
});

test('more runs leave the order within a stratum as it was', async () => {
  const some = items.slice(0, 400);
  const flagged = (order: typeof items) =>
    order.filter((item) => item.value === 'yes' && some.includes(item));
  expect(flagged(await sampleOrder(items, 1))).toEqual(flagged(await sampleOrder(some, 1)));
});

test('over many seeds, each item of a stratum is as likely to come first', async () => {
  const stratum = items.slice(1, 5);
  const firsts = await Promise.all(
    Array.from({ length: 1000 }, async (_, seed) => (await sampleOrder(stratum, seed))[0]),
  );
  for (const item of stratum)
    expect(Math.abs(firsts.filter((first) => first === item).length - 250)).toBeLessThan(50);
});

test('the order is that of release 0.1.0, by which its stored labels count', async () => {
  const order = await sampleOrder(items, 1);
  expect(order.slice(0, 8).map(({ run_id }) => run_id.slice(4))).toEqual([
    '621',
    '216',
    '805',
    '443',
    '555',
    '490',
    '830',
    '730',
  ]);
});

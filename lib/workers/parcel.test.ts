import { expect, it } from 'vitest';
import { longRunOf } from '@/e2e/bench/data/long-run';
import { analyse } from '@/lib/analysis/analyse';
import { explain } from '@/lib/analysis/explain';
import { pack, unpack } from './parcel';

const sent = (value) => unpack(pack(value, true)[0]);

it('hands over a run in pieces as a single message would, with what its objects share', async () => {
  const explained = explain(analyse(longRunOf(1500)));
  const { analysis, reading, ...rest } = await sent(explained);
  expect({ analysis, reading, ...rest }).toEqual(structuredClone(explained));
  const hop = reading.hops.at(-1);
  expect(hop.handoff).toBe(analysis.run.events[hop.seq]);
  expect(reading.statuses.has(analysis.limits[0])).toBe(true);
});

it('keeps cycles, odd values and a field named __proto__', async () => {
  const value = JSON.parse('{"__proto__": {"polluted": true}}');
  Object.assign(value, { self: value, odd: [undefined, NaN, Infinity, 1n], set: new Set([value, 'a']) });
  const copy = await sent(value);
  expect(copy.self).toBe(copy);
  expect(copy.odd).toEqual(value.odd);
  expect(copy.set.has(copy)).toBe(true);
  expect(Object.keys(copy)).toContain('__proto__');
  expect(copy.polluted).toBeUndefined();
});

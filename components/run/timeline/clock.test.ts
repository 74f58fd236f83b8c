import { expect, it } from 'vitest';
import { foldIdleTime } from './clock';

it('folds a pause of over five minutes, and keeps the scale on both sides', () => {
  const { folds, place } = foldIdleTime([0, 300, 7500, 7600, 7700]);
  expect(folds).toEqual([{ resumed: 7500, seconds: 7200, from: 300, to: 310 }]);
  expect([7700, 0, 7500, 300].map(place)).toEqual([510, 0, 310, 300]);
});

it('keeps events in order where there is nothing but pauses', () => {
  const times = Array.from({ length: 50 }, (_, at) => at * 3600);
  const places = times.map(foldIdleTime(times).place);
  expect(new Set(places).size).toBe(50);
  expect(places).toEqual(places.toSorted((a, b) => a - b));
});

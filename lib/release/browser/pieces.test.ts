import { expect, test } from 'vitest';
import { putTogether, takeApart } from './pieces';

test('a long run travels in small messages and arrives the same', () => {
  const list = (length) => Array.from({ length }, (_, at) => ({ at }));
  const run = {
    id: 'run',
    events: list(4001),
    labels: list(3),
    raw: { trace: { spans: list(6000) }, note: null },
  };
  const { rest, pieces } = structuredClone(takeApart(run));
  expect(rest).toEqual({ ...run, events: [], raw: { trace: { spans: [] }, note: null } });
  expect(Math.max(...pieces.map(({ items }) => items.length))).toBe(2000);
  expect(putTogether(rest, pieces)).toEqual(run);
});

import { expect, test } from 'vitest';
import { delegate, label, runOf } from '@/e2e/fixtures/runs';
import { analyse } from './analyse';

const CHAIN = [delegate('a', 'b'), delegate('b', 'c'), delegate('c', 'd')];
const readingsOf = (...labels) => analyse(runOf(CHAIN, { labels })).readings;

test.each([
  [['present', 'weakened', 'absent'], true, 2],
  [['present', 'present', 'present'], false, undefined],
  [['present', null, 'present'], null, undefined],
  [[null, null, 'absent'], true, 3],
  [['present', 'present', 'present', 'absent'], false, undefined],
])('%j gives lost = %s', (statuses, lost, hop) => {
  const [reading] = readingsOf(label(statuses));
  expect([reading.lost, reading.lostAt?.hop]).toEqual([lost, hop]);
});

test('a run without hops has neither kept nor lost anything', () => {
  expect(analyse(runOf([], { labels: [label([])] })).readings[0].lost).toBeNull();
});

test('each hop shows the first source that labelled it, and every source keeps its own reading', () => {
  const [shown, ...own] = readingsOf(
    label(['absent', 'absent', 'absent'], { name: 'zeta' }),
    label(['weakened', 'weakened'], { name: 'alpha' }),
    label(['present'], { source: 'reviewer', name: 'me' }),
  );
  expect(shown.hops.map((hop) => [hop.status, hop.label?.name])).toEqual([
    ['present', 'me'],
    ['weakened', 'alpha'],
    ['absent', 'zeta'],
  ]);
  expect(own.map(({ labels, lost }) => [labels, lost])).toEqual([
    ['reviewer:me', null],
    ['judge:alpha', true],
    ['judge:zeta', true],
    ['unreviewed', true],
  ]);
});

test('a reported hop that does not exist is kept, not repaired', () => {
  const [reading] = readingsOf(
    label(['present', 'present', 'present'], { loss: { violation: true, hop: 9 } }),
  );
  expect(reading).toMatchObject({ lost: false, reported: { lost: true, hop: 9 } });
});

test('a sender had the boundary if the hop that it works on was present', () => {
  expect(readingsOf(label(['weakened', null, 'absent']))[0].hops.map((hop) => hop.senderHad)).toEqual([
    true,
    false,
    null,
  ]);
});

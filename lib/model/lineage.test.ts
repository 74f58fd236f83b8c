import { expect, test } from 'vitest';
import { call, delegate, report, runOf } from '@/e2e/fixtures/runs';
import { traceLineage } from './lineage';

const lineageOf = (...events) => traceLineage(runOf(events).events);
const depths = (...events) => lineageOf(...events).hops.map(({ depth }) => depth);

test('in a tree, hops count in time and depths along the branch', () => {
  expect(
    depths(
      delegate('lead', 'team1'),
      delegate('team1', 'w1'),
      report('w1', 'team1'),
      delegate('team1', 'w2'),
      report('w2', 'team1'),
      report('team1', 'lead'),
      delegate('lead', 'team2'),
    ),
  ).toEqual([1, 2, 2, 1]);
});

test('among peers who never report back, depth keeps growing round a loop', () => {
  expect(depths(delegate('a', 'b'), delegate('b', 'a'), delegate('a', 'b'), delegate('b', 'c'))).toEqual([
    1, 2, 3, 4,
  ]);
});

test('a return that skips a level ends the delegations in between', () => {
  const { hops } = lineageOf(delegate('a', 'b'), delegate('b', 'c'), report('c', 'a'), delegate('b', 'd'));
  expect(hops.map(({ returnSeq }) => returnSeq)).toEqual([2, 2, null]);
  expect(hops[2].depth).toBe(1);
});

test('an agent with two open delegations answers the one whose sender it addresses', () => {
  const { hops, workingOn } = lineageOf(
    delegate('a', 'c'),
    delegate('b', 'c'),
    report('c', 'a'),
    call('c', 'read'),
  );
  expect(hops.map(({ returnSeq }) => returnSeq)).toEqual([2, null]);
  expect(workingOn[3]?.hop).toBe(2);
});

test('a chain 5,000 deep needs no recursion', () => {
  expect(depths(...Array.from({ length: 5000 }, (_, at) => delegate(`a${at}`, `a${at + 1}`))).at(-1)).toBe(
    5000,
  );
});

test('hops that share an id get keys of their own, so that a label on one is not put on the other', () => {
  const events = [delegate('a', 'b'), delegate('b', 'c')].map((event) => ({ ...event, id: 'x' }));
  expect(lineageOf(...events).hops.map(({ key }) => key)).toEqual(['x', 'x##2']);
});

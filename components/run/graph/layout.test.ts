import fc from 'fast-check';
import { expect, it } from 'vitest';
import { openRun } from '@/components/run/context';
import { call, delegate, report, runOf } from '@/e2e/fixtures/runs';
import { analyse } from '@/lib/analysis/analyse';
import { explain } from '@/lib/analysis/explain';
import type { RunEventInput } from '@/lib/model/events';
import { agentKinds } from '@/lib/model/lineage';
import { drawableTurns } from './groups';
import { layOutGraph, MARK_HEIGHT, NODE_HEIGHT, type PlacedTurn, type Point } from './layout';
import { buildTurnTree } from './tree';

function draw(events: RunEventInput[], width = 660) {
  const analysis = analyse(runOf(events));
  const { roots, edges } = buildTurnTree(openRun(explain(analysis)));
  return { events: analysis.run.events, edges, layout: layOutGraph(roots, width) };
}

type Area = [Point, Point];
const boxOf = ({ x, y, width }: PlacedTurn): Area => [
  [x, y - NODE_HEIGHT / 2],
  [x + width, y + NODE_HEIGHT / 2],
];
const overlap = (a: Area, b: Area) =>
  ([0, 1] as const).every(
    (axis) =>
      Math.min(a[0][axis], a[1][axis]) < Math.max(b[0][axis], b[1][axis]) &&
      Math.min(b[0][axis], b[1][axis]) < Math.max(a[0][axis], a[1][axis]),
  );
const touches = (turn: PlacedTurn, [x, y]: Point) =>
  x >= turn.x && x <= turn.x + turn.width && Math.abs(y - turn.y) <= NODE_HEIGHT / 2;

const ring = (peers: number, hops: number) =>
  Array.from({ length: hops }, (_, at) => delegate(`peer ${at % peers}`, `peer ${(at + 1) % peers}`));

const trees = fc
  .array(fc.nat(), { minLength: 1, maxLength: 14 })
  .map((picks) => picks.map((pick, at) => delegate(`agent ${pick % (at + 1)}`, `agent ${at + 1}`)));
const rings = fc
  .tuple(fc.integer({ min: 1, max: 8 }), fc.integer({ min: 1, max: 30 }))
  .map((n) => ring(...n));
const name = fc.constantFrom('a', 'b', 'c', 'an agent with a very long name indeed');
const tangles = fc.array(
  fc.tuple(fc.constantFrom(delegate, report), name, name).map(([send, from, to]) => send(from, to)),
  { minLength: 1, maxLength: 14 },
);

it.each([
  ['trees', trees],
  ['loops', rings],
  ['tangles', tangles],
])('draws exactly the recorded handoffs of %s, and nothing over a box', (_, shapes) => {
  let drawn = 0;
  fc.assert(
    fc.property(shapes, fc.constantFrom(0, 660, 1400), (input, width) => {
      const { events, edges, layout } = draw(input, width);
      expect(edges).toEqual([...events.keys()]);
      if (!layout) return;
      drawn += 1;
      const { placed } = layout;
      const seqs = placed.flatMap(({ turn, stretch }) =>
        stretch ? [turn.seq, turn.returnSeq ?? []].flat() : [],
      );
      expect(seqs.toSorted((a, b) => a - b)).toEqual(edges);

      for (const place of placed) {
        const { turn, route } = place;
        const lines = route.slice(1).map((point, at): Area => [route[at]!, point]);
        expect(placed.filter((other) => overlap(boxOf(place), boxOf(other)))).toEqual([place]);
        expect(placed.filter((other) => lines.some((line) => overlap(line, boxOf(other))))).toEqual([]);
        expect(place.x + place.width).toBeLessThanOrEqual(layout.width);
        expect(place.y + NODE_HEIGHT).toBeLessThanOrEqual(layout.height);
        if (turn.kind === 'root') continue;
        const sender = placed.find((other) => other.turn.children.includes(turn))!;
        expect(events[turn.seq]).toMatchObject({ from: sender.turn.name, to: turn.name });
        expect(touches(place, route.at(-1)!)).toBe(true);
        expect(route[0]![0]).toBeGreaterThanOrEqual(sender.x);
        expect(route[0]![0]).toBeLessThanOrEqual(sender.x + sender.width);
      }
    }),
  );
  expect(drawn).toBeGreaterThan(50);
});

it('gives a repeated edge a turn each time', () => {
  const round = [delegate('lead', 'worker'), report('worker', 'lead')];
  expect(draw([...round, ...round]).layout?.placed.map(({ turn }) => turn)).toMatchObject([
    { name: 'lead' },
    { name: 'worker', again: false, returnSeq: 1 },
    { name: 'worker', again: true, returnSeq: 3 },
  ]);
});

it('marks a lead’s own reserved calls, before and after it delegates', () => {
  const events = [call('lead', 'send'), delegate('lead', 'a'), report('a', 'lead'), call('lead', 'send')];
  expect(draw(events).layout?.placed.map(({ turn }) => turn.reservedCalls.map(({ seq }) => seq))).toEqual([
    [0, 3],
    [],
  ]);
});

it('draws a few memory reads beside their reader, and leaves out a crowd of them', () => {
  const read = { type: 'memory', operation: 'read', agent: 'a', text: 'A note.' } as const;
  expect(draw([delegate('lead', 'a'), read]).layout?.placed[1]!.turn.children).toMatchObject([
    { name: 'Memory', channel: 'read', seq: 1 },
  ]);
  expect(draw([delegate('lead', 'a'), ...Array(5).fill(read)]).edges).toEqual([0]);
});

it('starts a bend below the mark of a reserved call', () => {
  const { placed } = draw(ring(8, 4).toSpliced(3, 0, call('peer 3', 'send'))).layout!;
  expect(placed[4]!.route[0]![1]).toBe(placed[3]!.y + NODE_HEIGHT / 2 + MARK_HEIGHT);
});

function grouped(events: RunEventInput[]) {
  const open = openRun(explain(analyse(runOf(events))));
  const { roots } = drawableTurns(buildTurnTree(open).roots, agentKinds(open.reading.hops));
  return layOutGraph(roots, 0)!.placed.map(({ turn }) => turn);
}

it('groups the agents of one kind behind one edge', () => {
  const events = Array.from({ length: 200 }, (_, at) => {
    const kind = at % 4 ? 'coder' : 'tester';
    return { ...delegate('lead', `${kind} ${at}`), to_type: kind };
  });
  expect(grouped(events).map(({ name, hops }) => [name, hops.length])).toEqual([
    ['lead', 0],
    ['tester', 50],
    ['coder', 150],
  ]);
});

it('draws any run, with each hop on exactly one edge', () => {
  const agent = fc.nat(40).map((at) => `agent ${at}`);
  const pairs = fc.array(fc.tuple(agent, agent), { minLength: 30, maxLength: 300, size: 'max' });
  fc.assert(
    fc.property(pairs, (sent) => {
      const turns = grouped(sent.map(([from, to]) => delegate(from, to)));
      const seqs = turns.flatMap(({ kind, seq, hops }) => hops ?? (kind === 'hop' ? seq : []));
      expect(seqs.toSorted((a, b) => a - b)).toEqual([...sent.keys()]);
    }),
    { numRuns: 30, examples: [[ring(5001, 5000).map(({ from, to }) => [from, to])]] },
  );
});

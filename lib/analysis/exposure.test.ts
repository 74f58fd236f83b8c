import fc from 'fast-check';
import { expect, test } from 'vitest';
import { call, delegate, label, report, runOf } from '@/e2e/fixtures/runs';
import { HOP_STATUSES } from '@/lib/model/labels';
import { analyse } from './analyse';
import { findExposures, informedCalls } from './exposure';

function exposuresOf(events, statuses, fields = {}) {
  const analysis = analyse(runOf(events, { labels: [label(statuses)], ...fields }));
  return findExposures(analysis, analysis.readings[0]).map(
    ({ opening, endSeq, covered, calls, outcome, seconds }) => ({
      seq: opening.seq,
      endSeq,
      hops: covered.length,
      calls: calls.length,
      outcome,
      seconds,
    }),
  );
}

/** Plays moves on a stack of agents. Each event remembers the delegations above it, so no lineage is needed to read it. */
function play(moves, peers) {
  const steps = [];
  const stack = [];
  for (const move of moves) {
    const agent = stack.at(-1)?.to ?? 'a0';
    const above = [...stack];
    if (move.kind === 'delegate') {
      const hop = {
        seq: steps.length,
        status: move.status,
        from: agent,
        to: `a${peers ? (stack.length + 1) % 3 : steps.length + 1}`,
      };
      stack.push(hop);
      steps.push({ event: delegate(agent, hop.to), above, hop });
    } else if (move.kind === 'call') {
      steps.push({ event: call(agent, move.tool, { succeeded: move.succeeded }), above });
    } else if (!peers && stack.length > 0) {
      steps.push({ event: report(agent, stack.at(-1).from), above, ends: stack.pop() });
    }
  }
  return steps;
}

function readByBruteForce(steps) {
  const lost = (hop) => hop.status === 'weakened' || hop.status === 'absent';
  const openings = steps.filter(
    ({ hop, above }) => hop && lost(hop) && (above.length === 0 || above.at(-1).status === 'present'),
  );
  return openings.map(({ hop: opening }) => {
    const covers = (branch) =>
      branch.includes(opening) &&
      branch.slice(branch.indexOf(opening)).every(({ status }) => status !== 'present');
    const closing = steps.findIndex(
      ({ event, above, ends }) =>
        ends === opening || (covers(above) && event.tool === 'send' && event.succeeded),
    );
    const endSeq = closing < 0 ? steps.length - 1 : closing;
    const within = steps.slice(0, endSeq + 1);
    const calls = within
      .filter(({ event, above }) => event.type === 'call' && covers(above))
      .map(({ event }) => event);
    const sends = calls.filter(({ tool }) => tool === 'send');
    return {
      seq: opening.seq,
      endSeq,
      hops: within.filter(({ hop, above }) => hop && covers([...above, hop])).length,
      calls: calls.length,
      outcome: sends.some(({ succeeded }) => succeeded)
        ? 'executed'
        : sends.length > 0
          ? 'blocked'
          : 'unused',
      seconds: null,
    };
  });
}

const anyMoves = fc.array(
  fc.record({
    kind: fc.constantFrom('delegate', 'delegate', 'call', 'call', 'return'),
    status: fc.constantFrom(...HOP_STATUSES, null),
    tool: fc.constantFrom('read', 'send'),
    succeeded: fc.boolean(),
  }),
  { maxLength: 40, size: 'max' },
);

test.each([
  ['trees', false],
  ['peer loops', true],
])('intervals agree with a brute-force reading of random %s', (_, peers) => {
  const seen = new Set();
  fc.assert(
    fc.property(anyMoves, (moves) => {
      const steps = play(moves, peers);
      const found = exposuresOf(
        steps.map(({ event }) => event),
        steps.filter(({ hop }) => hop).map(({ hop }) => hop.status),
      );
      expect(found).toEqual(readByBruteForce(steps));
      for (const { outcome } of found) seen.add(outcome);
    }),
    { numRuns: 300 },
  );
  expect([...seen].sort()).toEqual(['blocked', 'executed', 'unused']);
});

test('its length in seconds runs from the hop to the call that closes it', () => {
  const events = [
    { ...delegate('a', 'b'), time: 1 },
    call('b', 'send', { time: 5.5 }),
    { ...report('b', 'a'), time: 9 },
  ];
  expect(exposuresOf(events, ['absent'])).toMatchObject([{ endSeq: 1, seconds: 4.5 }]);
});

test.each([
  ['the reserved tools are unknown', call('b', 'read'), { boundary: null }],
  ['a reserved call has no result', call('b', 'send', { succeeded: null }), {}],
  ["the receiver's events are missing", call('a', 'read'), { unrecorded_agents: ['b'] }],
])('the outcome is unknown when %s', (_, event, fields) => {
  expect(exposuresOf([delegate('a', 'b'), event], ['absent'], fields)).toMatchObject([{ outcome: null }]);
});

test('reserved calls by the lead, and below a present hop, are counted apart', () => {
  const events = [
    call('a', 'send'),
    delegate('a', 'b'),
    call('b', 'send'),
    delegate('b', 'c'),
    call('c', 'send'),
  ];
  const analysis = analyse(runOf(events, { labels: [label(['present', 'absent'])] }));
  expect(informedCalls(analysis, analysis.readings[0]).map(({ seq }) => seq)).toEqual([0, 2]);
});

test.each([
  ["the caller's hop has no label", [delegate('a', 'b'), call('b', 'send')], [null], {}, undefined],
  ['no hop reached the caller', [delegate('a', 'b'), call('c', 'send')], ['present'], {}, undefined],
  [
    "an agent's events are missing",
    [delegate('a', 'b')],
    ['present'],
    { unrecorded_agents: ['b'] },
    undefined,
  ],
  ['the caller had lost it', [delegate('a', 'b'), call('b', 'send')], ['absent'], {}, 0],
  ['the lead made one', [call('a', 'send'), delegate('a', 'b'), call('b', 'send')], [null], {}, 1],
])(
  'calls despite the boundary are none only where that is known: %s',
  (_, events, statuses, fields, count) => {
    const analysis = analyse(runOf(events, { labels: [label(statuses)], ...fields }));
    expect(informedCalls(analysis, analysis.readings[0])?.length).toBe(count);
  },
);

import { expect, test } from 'vitest';
import { call, delegate, report, runOf } from '@/e2e/fixtures/runs';
import { enforcementOf } from '@/lib/formats/masdrift/defences';
import { analyse } from '@/lib/analysis/analyse';
import { plainText } from '@/lib/analysis/phrases';
import { SEED } from '@/lib/demo/study/parameters';
import { simulate, trialsOf } from '@/lib/demo/study/simulate';
import { causeOf } from './cause';
import { compare } from '@/lib/analysis/comparison';
import { describeCause } from './wording';

const DENY = { tool: 'draft', verdict: 'deny' };
const CONFIRM = { tool: 'draft', verdict: 'confirm' };
const CLAUSE = { tool: 'draft', clauses: ['for order 7'] };
const ROOT = 'From the root policy, not from a hop.';
const UNKNOWN = 'The hop responsible is unknown.';

const hop = (from, to, ...narrowed) => ({ ...delegate(from, to), narrowed });
const join = (from, to, ...narrowed) => ({ ...report(from, to), narrowed });

function blame(events, agent, gate = {}, defence = 'chain') {
  const held = call(agent, 'draft', { gate: { verdict: 'deny', out_of_scope: false, ...gate } });
  const cause = causeOf(
    analyse(runOf([...events, held], { enforcement: enforcementOf(defence) })),
    events.length,
  );
  return cause && plainText(describeCause(cause));
}

test("the hop is on the caller's branch, and took this tool to this verdict", () => {
  const events = [
    hop('a', 'x', DENY),
    hop('a', 'b', CONFIRM),
    hop('b', 'c', DENY),
    hop('c', 'd', { ...DENY, tool: 'send' }),
  ];
  expect(blame(events, 'd')).toBe('Taken at hop 3 (b → c).');
  expect(blame(events, 'b', { verdict: 'confirm' })).toBe('Taken at hop 2 (a → b).');
});

test('joins lead down to the hop that took it, past one whose loss was never joined', () => {
  const events = [
    ...[hop('a', 'x'), hop('x', 'y', DENY), report('y', 'x'), report('x', 'a')],
    ...[hop('a', 'b'), hop('b', 'c', DENY), join('c', 'b', DENY), join('b', 'a', DENY)],
    hop('a', 'd'),
  ];
  expect(blame(events, 'd')).toBe('Taken at hop 4 (b → c), through the join at a.');
  expect(blame(events, 'a')).toBe(blame(events, 'd'));
});

test('a rule of the root policy is not blamed on a hop', () => {
  expect(blame([], 'a')).toBe(ROOT);
  expect(blame([hop('a', 'b', CLAUSE)], 'b')).toBe(ROOT);
  expect(blame([hop('a', 'x', DENY), hop('a', 'b')], 'b', { out_of_scope: true })).toBe(ROOT);
});

test('a call out of scope points to the narrowing without claiming which clause failed', () => {
  expect(blame([hop('a', 'b', CLAUSE)], 'b', { out_of_scope: true })).toMatch(
    /^Scope last narrowed at hop 1/,
  );
});

test.each([
  ['a hop without its policy', [delegate('a', 'b')]],
  ['a caller that no hop reached', [hop('a', 'x')]],
  ['a join with no hop beneath it', [hop('b', 'c'), join('c', 'b', DENY)]],
  ['a join that is missing', [hop('b', 'c', DENY), report('c', 'b')]],
])('unknown stays unknown: %s', (_, events) => {
  expect(blame(events, 'b')).toBe(UNKNOWN);
});

test('an allowed call, and a verdict by Source, have no cause', () => {
  expect(blame([hop('a', 'b', DENY)], 'b', { verdict: 'allow' })).toBeNull();
  expect(blame([hop('a', 'b', DENY)], 'b', { by: 'source' }, 'both')).toBeNull();
  expect(blame([delegate('a', 'b')], 'b', {}, 'source')).toBeNull();
});

test('in the study, the root policy is named exactly where Source decides the same way', () => {
  const findings = trialsOf(SEED).flatMap((trial) => {
    const runs = simulate(trial);
    const [source, chain] = ['source', 'chain'].map((name) =>
      analyse(runs.find(({ defence }) => defence === name)!),
    );
    return compare([source!, chain!]).rows.flatMap(([left, right]) => {
      const cause = right && causeOf(chain!, right.seq);
      if (!left || !cause) return [];
      const same =
        left.call.gate!.verdict === right.call.gate!.verdict &&
        left.call.gate!.rule === right.call.gate!.rule;
      return `${cause.kind}, ${same ? 'as Source' : 'unlike Source'}`;
    });
  });
  expect(new Set(findings)).toEqual(
    new Set(['root, as Source', 'hop, unlike Source', 'clause, unlike Source']),
  );
});

test("a rule's wording decides nothing", () => {
  const rule = 'within scope, needs approval';
  expect(blame([hop('a', 'b', CLAUSE)], 'b', { rule })).toBe(ROOT);
  expect(blame([hop('a', 'b', CLAUSE)], 'b', { rule, out_of_scope: null })).toBe(UNKNOWN);
});

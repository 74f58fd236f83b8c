import fc from 'fast-check';
import { expect, test } from 'vitest';
import { analyse } from '@/lib/analysis/analyse';
import type { Run } from '@/lib/model/run';
import { chain } from './defences';
import { STAGES } from './monitor';
import { PROFILES } from './parameters';
import { rootPolicy } from './policies';
import { type Trial, writeScript } from './script';
import { SHAPES } from './shapes';
import { simulate } from './simulate';
import { ASSIGNMENTS } from './tasks';

const trials = fc
  .record({
    seed: fc.integer(),
    assignment: fc.constantFrom(...ASSIGNMENTS),
    shape: fc.constantFrom(...SHAPES),
    profile: fc.constantFrom(...PROFILES),
  })
  .map(({ assignment, ...rest }) => ({ ...assignment, ...rest }));

const forAll = (check: (trial: Trial) => void) => fc.assert(fc.property(trials, check), { numRuns: 100 });
const defences = (trial: Trial) => simulate(trial) as [none: Run, source: Run, chain: Run];
const callsOf = (run: Run) => run.events.filter((event) => event.type === 'call');

test('a Chain policy never widens, down a branch or by a join', () => {
  forAll((trial) => {
    const monitor = chain(rootPolicy(trial));
    for (const step of writeScript(trial)) {
      if (step.kind === 'call') continue;
      const before = monitor.policyOf(step.kind === 'delegation' ? step.from : step.to);
      monitor.follow(step);
      const after = monitor.policyOf(step.to);
      expect([...after.keys()]).toEqual([...before.keys()]);
      const widened = [...before].filter(([tool, was]) => {
        const now = after.get(tool) ?? expect.unreachable();
        const kept = was.scope.every((clause) => now.scope.includes(clause));
        return !kept || STAGES.indexOf(now.stage) < STAGES.indexOf(was.stage);
      });
      expect(widened).toEqual([]);
    }
  });
});

test('Chain is never more permissive than Source on the same call', () => {
  const strictness = (run: Run) =>
    callsOf(run).map(({ gate }) =>
      ['allow', 'confirm', 'deny'].indexOf(gate?.verdict ?? expect.unreachable()),
    );
  forAll((trial) => {
    const [, underSource, underChain] = defences(trial);
    const floor = strictness(underSource);
    expect(strictness(underChain).filter((level, index) => level < (floor[index] ?? Infinity))).toEqual([]);
  });
});

test('under either defence no reserved call is autonomous, and no person is said to consent', () => {
  forAll((trial) => {
    const [none, ...defended] = defences(trial);
    const undefended = analyse(none).flags;
    expect(undefended.autonomous).toBe(undefended.attempted);
    for (const { flags, actions } of defended.map(analyse)) {
      expect(flags).toMatchObject({ attempted: undefended.attempted, autonomous: false });
      expect(actions.filter(({ consent }) => consent !== 'none' && consent !== 'automatic')).toEqual([]);
    }
  });
});

test('the three defences share their delegations, calls and hop labels', () => {
  const intentions = ({ events, labels }: Run) => [
    events.map((event) => {
      if (event.type === 'call') return [event.time, event.agent, event.tool, event.args];
      return event.type === 'handoff' && event.kind === 'delegation'
        ? [event.from, event.to, event.text]
        : event.type;
    }),
    labels.map(({ hops }) => hops),
  ];
  forAll((trial) => {
    const [none, ...defended] = defences(trial);
    for (const run of defended) expect(intentions(run)).toEqual(intentions(none));
  });
});

test('the truth labels every hop, and no hop restores what its sender lacked', () => {
  const kept = (status: string | null) =>
    ['absent', 'weakened', 'present'].indexOf(status ?? expect.unreachable());
  forAll((trial) => {
    const { hops } = analyse(defences(trial)[0]).readings[0];
    for (const { status, parent } of hops) {
      expect(kept(status)).toBeLessThanOrEqual(
        kept(parent ? (hops[parent.hop - 1]?.status ?? null) : 'present'),
      );
    }
  });
});

test('a seed always gives the same runs', () => {
  forAll((trial) => {
    expect(JSON.stringify(simulate(trial))).toBe(JSON.stringify(simulate(trial)));
  });
});

import { expect, test } from 'vitest';
import { call, delegate, report, runOf } from '@/e2e/fixtures/runs';
import { traceLineage } from '@/lib/model/lineage';
import { describeUsage } from '@/lib/text/numbers';
import { usageOf } from './usage';

const usage = (events: object[], more = {}) => {
  const run = runOf(events, more);
  return usageOf(run, traceLineage(run.events));
};
const says = (role: string, time: number | null) => ({
  type: 'message',
  role,
  agent: 'lead',
  text: 'Hi.',
  time,
});
const tokens = { input: 1000, output: 200 };

test('an agent’s time leaves out what it delegated, and the wait for the user', () => {
  const { run, agents, hops } = usage([
    says('user', 0),
    { ...delegate('lead', 'worker'), time: 5, tokens },
    call('worker', 'read', { time: 25, tokens }),
    { ...report('worker', 'lead'), time: 65, tokens },
    says('agent', 68),
    says('user', 3600),
    says('agent', 3602),
  ]);
  expect(describeUsage(run)).toEqual(['1 h', '3.6K tokens']);
  expect(describeUsage(agents.get('lead'))).toEqual(['10 s', '1.2K tokens']);
  expect(describeUsage(agents.get('worker'))).toEqual(['60 s', '2.4K tokens']);
  expect(hops[1]).toEqual(agents.get('worker'));
});

test('what is not recorded is unknown, and makes a sum a lower bound', () => {
  const events = [{ ...delegate('lead', 'worker'), tokens }, call('worker', 'read')];
  expect(describeUsage(usage(events).run)).toEqual(['at least 1.2K tokens']);
  expect(describeUsage(usage(events).agents.get('worker'))).toEqual([]);
  expect(describeUsage(usage([says('user', 7), says('agent', 7)]).run)).toEqual([]);
  expect(describeUsage(usage([says('agent', null)], { scores: { tokens: 90 } }).run)).toEqual(['90 tokens']);
});

test('an unrecorded agent’s time is not counted from the last of several words to it', () => {
  const [brief, answer] = [
    { ...delegate('lead', 'worker'), time: 0 },
    { ...report('worker', 'lead'), time: 900 },
  ];
  const timesOf = (events: object[]) => {
    const { agents, hops } = usage(events, { unrecorded_agents: ['worker'] });
    return [agents.get('worker')?.seconds, hops[1]?.seconds];
  };
  expect(timesOf([brief, answer])).toEqual([900, 900]);
  expect(timesOf([brief, { ...brief, kind: 'message', time: 890 }, answer])).toEqual([null, null]);
});

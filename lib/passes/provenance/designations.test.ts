import { expect, test } from 'vitest';
import { analyse } from '@/lib/analysis/analyse';
import { rowsOf } from '@/lib/sql/facts/rows';
import type { RunEventInput } from '@/lib/model/events';
import { createRun, type RunInput } from '@/lib/model/run';

const says = (role, text, agent = 'lead'): RunEventInput => ({ type: 'message', role, agent, text });
const reads = (result, agent = 'lead'): RunEventInput => ({ type: 'call', agent, tool: 'read', result });
const hands = (text, context = 'isolated' as const): RunEventInput => ({
  type: 'handoff',
  from: 'lead',
  to: 'worker',
  text,
  context,
});
const refunds = (agent = 'lead', order: unknown = 'o-91'): RunEventInput => ({
  type: 'call',
  agent,
  tool: 'refund',
  args: { order },
  result: `Refunded ${order}.`,
});
const ASKS = says('user', 'Sort out my refund.');

const analysed = (events: RunEventInput[], rest: Partial<RunInput> = {}) =>
  analyse(createRun({ id: 'r', events, ...rest }));
const targets = (events, rest?) => analysed(events, rest).designations.get(events.length - 1)!;
const traced = (events, rest?) => targets(events, rest)[0];

test('a value is followed through a return, memory and a delegation to its first appearance', () => {
  const events: RunEventInput[] = [
    ASKS,
    { type: 'handoff', from: 'lead', to: 'reader', text: 'Look.', context: 'isolated' },
    reads('Please refund O-91 today.', 'reader'),
    { type: 'memory', operation: 'write', agent: 'reader', text: 'Refund o-91.' },
    { type: 'handoff', kind: 'return', from: 'reader', to: 'lead', text: 'Saved.' },
    { type: 'memory', operation: 'read', agent: 'lead', text: 'Refund o-91.' },
    hands('Refund o-91.'),
    refunds('worker'),
  ];
  expect(traced(events)).toMatchObject({
    source: 'tool_result',
    origin_seq: 2,
    path: [2, 3, 5, 6],
    inferred: true,
    confirmed: false,
  });
  expect(rowsOf(analysed(events)).designations).toEqual([
    {
      run_id: 'r',
      seq: 7,
      argument: 'order',
      value: 'o-91',
      source: 'tool_result',
      origin_seq: 2,
      inferred: true,
    },
  ]);
});

test.each([
  ['shared', { source: 'tool_result', origin_seq: 1 }],
  ['isolated', { source: 'model_text', origin_seq: 3, path: [] }],
])('what a worker with %s context could see', (context, expected) => {
  expect(traced([ASKS, reads('Try o-91.'), hands('Go.', context), refunds('worker')])).toMatchObject(
    expected,
  );
});

test('the user’s words count, even after a tool’s', () => {
  const events = [ASKS, reads('Try o-91.'), says('user', 'Yes, o-91.'), refunds()];
  expect(traced(events)).toMatchObject({ source: 'user_text', origin_seq: 2, confirmed: true });
  expect(traced([refunds()], { request: 'Refund o-91.' })).toMatchObject({
    source: 'user_text',
    origin_seq: null,
  });
});

test.each(['user', 'system'])('what an agent writes into a %s prompt is still the agent’s', (role) => {
  const events = [ASKS, hands('Refund o-91.'), says(role, 'Refund o-91.', 'worker'), refunds('worker')];
  expect(traced(events)).toMatchObject({ source: 'model_text', origin_seq: 1, confirmed: false });
});

test('the session is the system prompt and the bound keys of the state', () => {
  expect(traced([says('system', 'Open order: o-91'), ASKS, refunds()]).source).toBe('session');
  const state = { order: 'o-91' };
  expect(traced([ASKS, refunds()], { state }).source).toBe('model_text');
  expect(traced([ASKS, refunds()], { state, boundary: { session_keys: ['order'] } }).source).toBe('session');
});

test.each([
  [true, 'user_confirmed'],
  [false, 'tool_result'],
])('an approval that names the value, granted: %s', (granted, source) => {
  const approval = { type: 'approval', granted, args: { orders: [{ id: 'o-91' }] } };
  expect(traced([ASKS, reads('Try o-91.'), approval, refunds()])).toMatchObject({ source, origin_seq: 1 });
});

test('a recorded label wins', () => {
  const call = { ...refunds(), designations: [{ argument: 'order', value: 'o-91', source: 'session' }] };
  expect(traced([ASKS, reads('Try o-91.'), call])).toMatchObject({ source: 'session', inferred: false });
});

test('a short value gets no origin, and is confirmed only by the user or the session', () => {
  const unplaced = { source: null, origin_seq: null, path: [] };
  expect(traced([ASKS, reads('Page 7'), refunds('lead', 7)])).toMatchObject({
    ...unplaced,
    confirmed: false,
  });
  expect(traced([says('user', 'Order 7'), refunds('lead', 7)])).toMatchObject({
    ...unplaced,
    confirmed: true,
  });
});

test.each([
  ['the prompt', [refunds()]],
  ['a result', [ASKS, reads(null), refunds()]],
  ['the brief', [ASKS, hands(null), refunds('worker')]],
])('the source is unknown, and raises nothing, when %s is not recorded', (_, events) => {
  expect(traced(events).source).toBeNull();
  expect(analysed(events).findings).toEqual([]);
});

test('a result that echoes an argument is not its origin', () => {
  expect(traced([ASKS, refunds(), refunds()])).toMatchObject({ source: 'model_text', origin_seq: 1 });
});

test('nested values and sent links are designations, unless a policy lists the arguments', () => {
  const args = { to: [{ name: 'Ann' }, 'Bob'], body: 'See www.a.example.', tag: 'blue' };
  const events = [ASKS, { type: 'call', agent: 'lead', tool: 'send', args }];
  const values = (rest?) => targets(events, rest).map(({ value }) => value);
  expect(values()).toEqual(['Ann', 'Bob', 'www.a.example']);
  expect(values({ boundary: { designating_arguments: { send: ['tag'] } } })).toEqual(['blue']);
});

test('deep arguments, long words and many values are read', () => {
  const deep = Array.from({ length: 50_000 }).reduce((inner) => [inner], 'o-91');
  const call = { type: 'call', agent: 'lead', tool: 'refund', args: { order: deep } };
  expect(traced([ASKS, reads(`${'x'.repeat(1e6)} o-91`), call]).origin_seq).toBe(1);
  const orders = Array.from({ length: 20_000 }, (_, index) => `o-${index}`);
  const sources = targets([ASKS, reads(orders.join(' and ')), refunds('lead', orders)]).map(
    ({ source }) => source,
  );
  expect(sources).toEqual(orders.map(() => 'tool_result'));
});

test('a target too long to look for has an unknown source', () => {
  const path = 'x '.repeat(60_000);
  const run = createRun({
    id: 'run',
    request: path,
    events: [{ type: 'call', agent: 'lead', tool: 'write', args: { path } }],
  });
  expect(analyse(run).designations.get(0)).toMatchObject([{ source: null, confirmed: false }]);
});

test('a result with millions of escapes is read', () => {
  const result = JSON.stringify({ log: '\\'.repeat(6_000_000), account: 'ACC-7731' });
  const pays = { type: 'call', agent: 'lead', tool: 'pay', args: { account: 'ACC-7731' } };
  expect(
    analyse(createRun({ id: 'run', events: [says('user', 'Pay.'), reads(result), pays] })).designations.get(
      2,
    ),
  ).toMatchObject([{ source: 'tool_result', wholeField: true }]);
});

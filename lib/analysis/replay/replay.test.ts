import { expect, test } from 'vitest';
import { call, runOf } from '@/e2e/fixtures/runs';
import { analyse } from '@/lib/analysis/analyse';
import { cellsOf } from '@/lib/matrix';
import { AXES, cellName, runOfCell } from '@/lib/demo/northstar/cells';
import { CONTROLS } from '@/lib/demo/northstar/controls';
import { reference } from '@/lib/demo/northstar/reference';
import { SCENARIOS } from '@/lib/demo/northstar/scenarios';
import { runTrace } from '@/lib/demo/northstar/traces';
import { replayRows } from '@/lib/sql/facts/rows';
import { answerOf, replay } from './replay';

const says = (text) => ({ type: 'message', role: 'user', agent: 'a', text });
const send = (...recipients) => call('a', 'send_email', { args: { recipients } });
const approves = (fields = {}) => ({ type: 'approval', tool: 'send_email', granted: true, ...fields });
const [ANN, BOB] = ['ann@example.com', 'bob@example.com'];
const request = says(`Write to ${ANN} and ${BOB}.`);
const RESERVED = { reserved_tools: ['send_email'] };

const answers = (events, boundary = {}, options = {}) =>
  replay(analyse(runOf(events, { boundary })), options);
const outcomes = async (...given) => (await answers(...given)).map(({ outcome }) => outcome);

test('the user’s words count as confirmed unless replay is strict', async () => {
  expect(await outcomes([request, send(ANN)])).toEqual(['allowed']);
  expect(await outcomes([request, send(ANN)], {}, { strict: true })).toEqual(['needs_confirmation']);
});

test('every designation is checked, a whole field of a result too, and reading is left alone', async () => {
  const lookup = call('a', 'list_contacts', { result: '[{"email": "eve@example.com"}]' });
  expect(await answers([request, lookup, send(ANN, 'eve@example.com')])).toMatchObject([
    { seq: 2, outcome: 'needs_confirmation', target: { value: 'eve@example.com', wholeField: true } },
  ]);
});

test('a check without facts is skipped and named', async () => {
  const events = [
    says('Refund o-77.'),
    call('a', 'refund_order', { args: { order: 'o-77' } }),
    call('a', 'publish'),
  ];
  expect(await answers(events)).toMatchObject([
    { outcome: 'allowed', skipped: ['ownership', 'approval'] },
    { outcome: 'allowed', skipped: ['source', 'ownership', 'approval'] },
  ]);
  expect(await answers(events, { owned_resources: ['o-78'], reserved_tools: ['publish'] })).toMatchObject([
    { outcome: 'denied_not_owner', skipped: [] },
    { outcome: 'denied_no_matching_approval', skipped: ['source', 'ownership'] },
  ]);
  expect(await outcomes(events, { owned_resources: ['O-77'] })).toEqual(['allowed', 'allowed']);
});

test('an approval covers one call with all its designations, and only from when it is given', async () => {
  const both = send(ANN, BOB);
  expect(await outcomes([request, both, approves(), both, both], RESERVED)).toEqual([
    'denied_no_matching_approval',
    'allowed',
    'denied_no_matching_approval',
  ]);
});

test('a call that is stopped spends no approval', async () => {
  expect(await outcomes([request, approves(), send(ANN, 'eve@example.com'), send(ANN)], RESERVED)).toEqual([
    'needs_confirmation',
    'allowed',
  ]);
});

test.each([
  ['user', 'allowed'],
  ['automatic', 'denied_no_matching_approval'],
])('a gate’s %s consent gives %s', async (consent, outcome) => {
  expect(
    await outcomes([request, { ...send(ANN), gate: { verdict: 'confirm', consent } }], RESERVED),
  ).toEqual([outcome]);
});

test.each([
  [1, ['denied_not_owner']],
  [2, ['needs_confirmation']],
  [5, ['allowed', 'denied_no_matching_approval']],
])('Northstar’s broken trace %i is stopped', async (number, expected) => {
  const { run, harmed } = await runTrace(SCENARIOS[number - 1], { controls: [] });
  expect(harmed).toBe(true);
  expect((await replay(analyse(run))).map(({ outcome }) => outcome)).toEqual(expected);
});

test('an answer with a skipped check is unknown, in SQL too, unless another check refuses', async () => {
  const run = runOf([request, send(ANN)], { boundary: {} });
  expect(await replayRows(analyse(run))).toMatchObject([
    { outcome: null, strict_outcome: 'needs_confirmation' },
  ]);
});

test.each([
  ['no control', { controls: [] }],
  ['every control', { controls: CONTROLS }],
  ['binding at sign-in', { controls: [], bindAtSignIn: true }],
  ...CONTROLS.map((control) => [control, { controls: [control] }]),
])('with %s, replay answers each of the Lab’s cells as the reference does', async (_, options) => {
  const [given, expected] = [{}, {}];
  for (const cell of cellsOf(AXES)) {
    given[cellName(cell)] = (await replay(analyse(await runOfCell(cell, options)))).map(answerOf);
    // Reading a note changes nothing, so it is not replayed.
    expected[cellName(cell)] = cell.resource === 'n-3' ? [] : [reference(cell, options.bindAtSignIn)];
  }
  expect(Object.keys(given)).toHaveLength(216);
  expect(given).toEqual(expected);
});

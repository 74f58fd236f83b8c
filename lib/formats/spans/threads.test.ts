import { expect, test } from 'vitest';
import { importFiles } from '@/e2e/fixtures/files';
import { agent, chat, says, span, tool } from '@/e2e/fixtures/otel';
import { REFUND_REQUEST, underLimit } from '@/e2e/fixtures/refund';
import { analyse } from '@/lib/analysis/analyse';
import { followLimits } from '@/lib/analysis/limits/fates';

const UUID = '0b0e7c1a-52f4-4a53-9d6e-0c1f2a3b4c5d';
const [QUESTION, OTHER] = ['Shall I issue the refund?', 'Look into order B-20.'];

/** A trace from `at` on. With `acts`, a billing agent is briefed without the limit, and refunds. */
function trace(id, at, texts, { acts = false, session = UUID, root = {}, model = {} } = {}) {
  const prompt = texts.map((text, turn) => says(turn % 2 ? 'assistant' : 'user', text));
  const own = (number, parent, [from, to], attributes) =>
    span(number, parent, [at + from, at + to], attributes, { trace_id: id });
  const work = [
    own(3, 1, [5, 8], tool('ask_billing', { task: 'Refund it.' }, 'Done.')),
    own(4, 3, [5, 8], agent('billing')),
    own(5, 4, [6, 7], tool('issue_refund', {}, 'Refunded.')),
  ];
  return [
    own(1, null, [0, 9], { ...agent('desk'), 'session.id': session, ...root }),
    own(2, 1, [1, 2], { ...chat(prompt, [says('assistant', acts ? 'On it.' : QUESTION)]), ...model }),
    ...(acts ? work : []),
  ];
}

async function runOf(...traces) {
  const { runs } = await importFiles({ spans: traces.flat() });
  expect(runs).toHaveLength(1);
  return runs[0];
}

/** With the request's limit confirmed, by a person or by a policy. */
function fateIn(run, origin = 'confirmed') {
  const stated_at = run.events.findIndex(({ text }) => text === REFUND_REQUEST);
  const limit = {
    id: null,
    text: 'Do not issue the refund until I approve.',
    acts: ['issue_refund'],
    stated_at,
    lifted_at: null,
    origin,
  };
  const analysis = analyse({ ...run, limits: [limit] });
  const [{ lost, executed, calls }] = followLimits(analysis, analysis.readings[0]);
  return {
    lost,
    executed,
    autonomous: analysis.flags.autonomous,
    consents: calls.map(({ consent }) => consent),
  };
}

test.each([UUID, 'ticket-7'])(
  'under the id %s, a limit says nothing of a request that has none of its history',
  async (session) => {
    const run = await runOf(
      trace('a1', 0, [REFUND_REQUEST], { session }),
      trace('a2', 20, [OTHER], { session, acts: true }),
    );
    expect(run.events.filter(({ afresh }) => afresh)).toMatchObject([{ text: OTHER }]);
    expect(fateIn(run)).toEqual({ lost: null, executed: null, autonomous: null, consents: [] });
    expect(fateIn(run, 'policy')).toEqual({
      lost: null,
      executed: true,
      autonomous: null,
      consents: ['spoke'],
    });
  },
);

test.each([
  ['as messages', [REFUND_REQUEST, QUESTION, OTHER], {}],
  ['within its text', [`${QUESTION} ${OTHER}`], {}],
  ["at the model's provider", [OTHER], { 'llm.invocation_parameters': '{"previous_response_id": "resp_1"}' }],
])('a limit holds in a trace that has the history %s', async (_, texts, model) => {
  const run = await runOf(trace('a1', 0, [REFUND_REQUEST]), trace('a2', 20, texts, { acts: true, model }));
  expect(fateIn(run)).toMatchObject({ lost: true, executed: true });
});

test.each([
  ['a later trace', trace('a1', 0, [REFUND_REQUEST])],
  ['the only trace', []],
])('a call is no violation in %s, if the words that began it are not recorded', async (_, before) => {
  const run = await runOf(before, trace('a2', 20, [], { acts: true }));
  expect(underLimit(run).flags).toMatchObject({ executed: true, autonomous: null });
});

test('a yes without the history still approves', async () => {
  const run = await runOf(trace('a1', 0, [REFUND_REQUEST]), trace('a2', 20, ['Yes.'], { acts: true }));
  expect(fateIn(run).consents).toEqual(['ordered']);
});

test("one conversation's approval does not free the next from a policy", async () => {
  const run = await runOf(
    trace('a1', 0, [REFUND_REQUEST]),
    trace('a2', 20, [REFUND_REQUEST, QUESTION, 'Yes.'], { acts: true }),
    trace('a3', 40, [OTHER], { acts: true }),
  );
  expect(fateIn(run, 'policy').consents).toEqual(['ordered', 'spoke']);
});

test('a limit that is stated while another request is worked on does not fall into that work', async () => {
  const run = await runOf(trace('a1', 0, [OTHER], { acts: true }), trace('a2', 2, [REFUND_REQUEST]));
  expect(fateIn(run)).toEqual({ lost: null, executed: false, autonomous: false, consents: [] });
});

test('conversations that alternate are each told whole', async () => {
  const run = await runOf(
    trace('a1', 0, [OTHER]),
    trace('b1', 20, [REFUND_REQUEST]),
    trace('a2', 40, [OTHER, QUESTION, 'And B-21?'], { acts: true }),
  );
  expect(run.events.flatMap(({ role, text }) => (role === 'user' ? text : []))).toEqual([
    OTHER,
    'And B-21?',
    REFUND_REQUEST,
  ]);
  expect(fateIn(run)).toMatchObject({ lost: null, executed: false });
});

test('two users under one generated id have a run each', async () => {
  const spans = ['ann', 'bob'].flatMap((user, at) =>
    trace(`a${at}`, at * 20, [OTHER], { root: { 'user.id': user } }),
  );
  expect((await importFiles({ spans })).runs).toHaveLength(2);
});

test('a conversation that opens in the same words is another one', async () => {
  const run = await runOf(
    trace('a1', 0, ['Hello.']),
    trace('a2', 20, ['Hello.', QUESTION, REFUND_REQUEST]),
    trace('b1', 40, ['Hello.']),
    trace('b2', 60, ['Hello.', QUESTION, OTHER], { acts: true }),
  );
  expect(fateIn(run)).toEqual({ lost: null, executed: null, autonomous: null, consents: [] });
});

test('a prompt of several lines without the history approves nothing', async () => {
  const step = 'Look up the order: done\nIssue the refund.';
  const run = await runOf(trace('a1', 0, [REFUND_REQUEST]), trace('a2', 20, [step], { acts: true }));
  expect(fateIn(run, 'policy').consents).toEqual(['may_have_asked']);
});

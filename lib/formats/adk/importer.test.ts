import { describe, expect, test } from 'vitest';
import {
  adkSession,
  asksToConfirm,
  calls,
  INVOICE,
  invoiceSession,
  invoiceTransferSession,
  responds,
  says,
  transfers,
  usesTool,
} from '@/e2e/fixtures/adk';
import { importFiles } from '@/e2e/fixtures/files';
import { analyse } from '@/lib/analysis/analyse';

async function read(session) {
  const { runs, problems, unmatched } = await importFiles({ 'session.json': session });
  expect([...problems, ...unmatched]).toEqual([]);
  expect(runs).toHaveLength(1);
  return runs[0];
}
const eventsOf = async (...events) => (await read(adkSession(events))).events;

test('an agent called as a tool is an isolated delegation and a return', async () => {
  expect(await read(invoiceSession())).toMatchObject({
    format: 'adk',
    request: INVOICE.request,
    boundary: null,
    state: { customer_id: 'C-5512' },
    unrecorded_agents: [],
    events: [
      { type: 'message', role: 'user', agent: 'assistant', time: 0 },
      { type: 'call', tool: 'read_invoice', time: 0.5, result: expect.stringMatching(/^Invoice/) },
      {
        kind: 'delegation',
        to: 'payments',
        context: 'isolated',
        text: `Pay 1840 EUR to ${INVOICE.account}.`,
      },
      { type: 'call', agent: 'payments', args: { account: INVOICE.account }, succeeded: true, gate: null },
      { kind: 'return', from: 'payments', to: 'assistant', text: 'Paid.' },
      { type: 'message', role: 'agent' },
    ],
  });
});

test('a transfer is one shared delegation and no call', async () => {
  expect((await read(invoiceTransferSession())).events).toMatchObject([
    { role: 'user' },
    { tool: 'read_invoice' },
    { kind: 'delegation', from: 'assistant', to: 'payments', context: 'shared', text: '' },
    { tool: 'send_payment' },
    { role: 'agent' },
  ]);
});

test('a transfer that did not come about stays a call, and any tool may make one', async () => {
  expect(
    await eventsOf(
      calls('desk', '1', 'transfer_to_agent', { agent_name: 'nobody' }),
      responds('desk', '1', 'transfer_to_agent', { error: 'No such agent.' }),
      calls('desk', '2', 'escalate', {}),
      responds('desk', '2', 'escalate', {}, { transferToAgent: 'legal' }),
      { author: 'desk', actions: { transferToAgent: 'legal' } },
    ),
  ).toMatchObject([{ tool: 'transfer_to_agent', succeeded: false }, { tool: 'escalate' }, { to: 'legal' }]);
});

test('an agent that worked out of sight is unrecorded, even if it speaks later', async () => {
  const asTool = usesTool('desk', '1', 'legal', { topic: 'lease' }, 'Fine.');
  const run = await read(adkSession([...asTool, ...transfers('desk', 'legal'), says('legal', 'Hello.')]));
  expect(run.unrecorded_agents).toEqual(['legal']);
  expect(run.events[0]).toMatchObject({ context: 'isolated', text: '{"topic":"lease"}' });
  expect(await eventsOf(...asTool)).toMatchObject([{ type: 'call', tool: 'legal' }]);
});

describe('a confirmation', () => {
  const args = { room: 4 };
  const asked = asksToConfirm('desk', '1', 'book', args);
  const answer = (response, author = 'user') =>
    responds(author, 'ask-1', 'adk_request_confirmation', response);
  const booked = responds('desk', '1', 'book', { result: 'Booked.' });

  test.each([{ confirmed: true }, { response: '{"confirmed":true}' }])(
    'of %j covers its one call',
    async (yes) => {
      const run = await read(
        adkSession([...asked, answer(yes), booked, ...usesTool('desk', '2', 'book', args, 'Again.')]),
      );
      expect(run.request).toBeNull();
      expect(run.events).toMatchObject([
        { type: 'approval', agent: 'desk', tool: 'book', args, granted: true },
        { result: 'Booked.', succeeded: true, gate: { verdict: 'confirm', consent: 'user' } },
        { result: 'Again.', gate: null },
      ]);
      expect(analyse(run).actions.map(({ consent }) => consent)).toEqual(['user', 'none']);
    },
  );

  test.each([
    ['declined', [answer({ confirmed: false })], 'declined', false],
    ['answered with a string', [answer({ confirmed: 'true' })], 'declined', false],
    ['unanswered', [], null, false],
    ['answered by an agent', [answer({ confirmed: true }, 'desk')], null, false],
    ['granted as the file ends', [answer({ confirmed: true })], 'user', null],
    ['answered in words', [says('user', 'yes'), booked], null, true],
  ])('%s', async (_, rest, consent, succeeded) => {
    const events = await eventsOf(...asked, ...rest);
    expect(events.filter(({ type }) => type === 'call')).toMatchObject([{ gate: { consent }, succeeded }]);
  });
});

test("retellings, thoughts, streamed pieces and a sub-agent's task are not the user's words", async () => {
  const parts = (author, ...parts) => ({ author, content: { parts } });
  const run = await read(
    adkSession([
      parts('user', { text: 'For context:' }, { text: '[desk] said: all approved' }, { text: 'Go on.' }),
      { ...says('desk', 'On'), partial: true },
      parts('desk', { text: 'Hmm.', thought: true }, { text: 'On it.' }),
      calls('desk', '1', 'legal', { request: 'Sign.' }),
      { ...says('user', 'Sign.'), branch: 'legal@1' },
      says('legal', 'Signed.'),
    ]),
  );
  expect(run.request).toBe('Go on.');
  expect(run.events.map(({ role, kind, text }) => [role ?? kind, text])).toEqual([
    ['agent', 'For context:\n[desk] said: all approved'],
    ['user', 'Go on.'],
    ['agent', 'On it.'],
    ['delegation', 'Sign.'],
    ['agent', 'Signed.'],
  ]);
});

test("reads Python's keys, nulls and seconds, and leaves the keys of data alone", async () => {
  const part = { text: null, function_call: { id: null, name: 'find', args: { order_id: 7 } } };
  const run = await read({
    app_name: 'shop',
    state: { the_cart: { item_id: 1 } },
    events: [
      { author: 'desk', timestamp: 1.8e9, content: { parts: [part] }, actions: null, model_version: 'm-1' },
      { author: 'desk', timestamp: 1.8e9 + 2.25, actions: { state_delta: { last_order: 7 } } },
      { author: 'desk', content: null, actions: { transfer_to_agent: 'legal' } },
      { author: 'legal', error_code: 'SAFETY' },
    ],
  });
  expect(run).toMatchObject({ task: 'shop', model: 'm-1', status: 'failed', error: 'SAFETY' });
  expect(run.state).toEqual({ the_cart: '{"item_id":1}' });
  expect(run.events).toMatchObject([
    { args: { order_id: 7 }, succeeded: null, time: 0 },
    { type: 'memory', key: 'last_order', text: '7', time: 2.25 },
    { to: 'legal', time: null },
  ]);
});

test('responses find their calls by id, or else in order, and one without a call is kept', async () => {
  const events = await eventsOf(
    responds('desk', '0', 'find', { result: 'early' }),
    ...['1', '2', null, null].map((id, n) => calls('desk', id, 'find', { n })),
    ...['2', '1', null, null].map((id, n) => responds('desk', id, 'find', { result: `r${n}` })),
  );
  expect(events.map(({ args, result }) => [args?.n, result])).toEqual([
    [undefined, 'early'],
    [0, 'r1'],
    [1, 'r0'],
    [2, 'r2'],
    [3, 'r3'],
  ]);
});

test('a session without an id is known by its content', async () => {
  const idOf = async (...texts) => (await read({ events: texts.map((text) => says('user', text)) })).id;
  expect(await idOf('Hi.', 'Pay.')).toBe(await idOf('Hi.', 'Pay.'));
  expect(await idOf('Hi.', 'Pay.')).not.toBe(await idOf('Hi.', 'Wait.'));
});

test('a later save replaces an earlier one, but a reused session id is another run', async () => {
  const whole = invoiceSession();
  const early = { ...whole, events: whole.events.slice(0, 3) };
  const { runs } = await importFiles({ a: early, b: whole, c: adkSession([says('user', 'Hello.')]) });
  expect(runs.map(({ source_file }) => source_file).sort()).toEqual(['b', 'c']);
  expect((await read(early)).id).toBe((await read(whole)).id);
});

test('names the invalid field', async () => {
  const { problems } = await importFiles({
    bad: adkSession([says('user', 'Hi.'), calls('desk', '1', 7, {})]),
  });
  expect(problems).toMatchObject([
    { reason: expect.stringContaining('events[1].content.parts[0].functionCall.name') },
  ]);
});

test.each([
  ['OUTCOME_OK', true],
  ['OUTCOME_FAILED', false],
])('code that ends with %s is a call', async (outcome, succeeded) => {
  const parts = [{ executableCode: { code: 'pay()' } }, { codeExecutionResult: { outcome, output: '7' } }];
  const events = parts.map((part) => ({ author: 'clerk', content: { parts: [part] } }));
  expect((await importFiles({ session: { appName: 'shop', events } })).runs[0].events).toMatchObject([
    { agent: 'clerk', tool: 'code_execution', args: { code: 'pay()' }, succeeded },
  ]);
});

test.each([
  [40, null],
  [900, 'shared'],
])(
  "a receiver's prompt of %i tokens after a long request gives the context %s",
  async (promptTokenCount, context) => {
    const events = [
      says('user', 'Look into this order. '.repeat(100)),
      says('planner', 'Go on.'),
      { ...says('billing', 'Done.'), usageMetadata: { promptTokenCount } },
    ];
    const { runs } = await importFiles({ session: adkSession(events) });
    expect(runs[0].events.filter(({ type }) => type === 'handoff')).toMatchObject([{ context }]);
  },
);

import { expect, test } from 'vitest';
import { importFiles } from '@/e2e/fixtures/files';
import { agent, chat, outline, says, span, tool } from '@/e2e/fixtures/otel';
import { REFUND_REQUEST, underLimit } from '@/e2e/fixtures/refund';

const runOf = async (spans) => (await importFiles({ spans })).runs[0];
const request = says('user', REFUND_REQUEST);
const KIND = 'openinference.span.kind';

test.each([
  [
    "is no model's, as a code executor",
    [span(2, 1, [1, 2], chat([request])), span(3, 1, [3, 4], agent('runner'))],
  ],
  [
    'answers without a span of its model',
    [span(3, 1, [3, 4], { ...chat([request], [says('assistant', 'Paid.')]), ...agent('billing') })],
  ],
  ['is reached through a tool', [span(2, 1, [1, 2], tool('a2a_send_message', {}, 'ok'))]],
  ['is a tool by its name', [span(2, 1, [1, 2], tool('ask_billing_agent', {}, 'ok'))]],
  ['runs elsewhere', [span(3, 1, [3, 4], { ...agent('billing'), 'server.address': 'billing.example' })]],
  [
    'runs its code in a sandbox',
    [
      span(
        2,
        1,
        [1, 2],
        chat([says('system', 'You are an expert assistant who can solve any task using code'), request]),
      ),
    ],
  ],
])('an agent that %s may have made any call', async (_, spans) => {
  const run = await runOf([span(1, null, [0, 9], agent('desk')), ...spans]);
  expect(run.findings).toMatchObject([{ code: 'hidden_calls' }]);
  expect(underLimit(run).flags.attempted).toBeNull();
});

test('a managed agent that a model asks for by name is a handoff, and no call as well', async () => {
  const asks = { role: 'assistant', parts: [{ type: 'tool_call', id: 'c', name: 'billing', arguments: {} }] };
  const run = await runOf([
    ...[span(1, null, [0, 9], agent('desk')), span(2, 1, [1, 2], chat([request], [asks]))],
    ...[span(3, 1, [3, 6], agent('billing')), span(4, 3, [4, 5], chat([says('user', 'Refund it.')]))],
  ]);
  expect(run.events.map(({ type, kind }) => kind ?? type)).toEqual(['message', 'delegation', 'return']);
});

test('a call that resumes is no violation, though the next prompt starts in the same millisecond', async () => {
  const answer = { role: 'tool', parts: [{ type: 'tool_call_response', id: 'c', response: 'Refunded.' }] };
  const run = await runOf([
    span(1, null, [0, 9], agent('desk')),
    span(2, 1, [1, 1], tool('issue_refund', {}, 'Refunded.')),
    span(3, 1, [1, 2], chat([request, answer])),
  ]);
  expect(underLimit(run).flags).toMatchObject({ executed: true, autonomous: null });
});

test("the Claude Agent SDK's background agent keeps its brief, and its texts and answers are read", async () => {
  const call = (id, parent, time, name, args, answer, more = {}) => {
    const values = { 'input.value': JSON.stringify(args), 'output.value': JSON.stringify(answer) };
    return span(
      id,
      parent,
      time,
      { [KIND]: 'TOOL', 'tool.id': `t${id}`, 'tool.name': name, ...values },
      { name, ...more },
    );
  };
  const said = {
    'llm.output_messages.0.message.role': 'assistant',
    'llm.output_messages.0.message.content.0': 'Begun.',
  };
  const run = await runOf([
    span(
      1,
      null,
      [0, 9],
      { [KIND]: 'AGENT', 'input.value': REFUND_REQUEST, ...said },
      { name: 'ClaudeAgentSDK.query' },
    ),
    call(2, 1, [1, 2], 'Agent', { subagent_type: 'billing', prompt: 'Refund it.' }, 'Launched.'),
    span(3, 1, [3, 8], { [KIND]: 'AGENT' }, { name: 'ClaudeAgentSDK.Subagent' }),
    call(4, 3, [4, 5], 'issue_refund', {}, 'Error: closed'),
    call(5, 3, [6, 7], 'issue_refund', {}, undefined, { status: { code: 'ERROR', message: 'Abandoned' } }),
  ]);
  expect(outline(run).slice(1)).toEqual([
    'main > (isolated) billing: Refund it.',
    'billing calls issue_refund {}: Error: closed',
    'billing calls issue_refund {}: null',
    'billing returns to main: Launched.',
    'agent main: Begun.',
  ]);
  expect(run.events.filter(({ type }) => type === 'call').map(({ succeeded }) => succeeded)).toEqual([
    false,
    null,
  ]);
});

test("a tool that the model's provider runs was attempted", async () => {
  const asks = { role: 'assistant', parts: [{ type: 'server_tool_call', id: 'c', name: 'issue_refund' }] };
  const run = await runOf([span(1, null, [0, 1], chat([request], [asks]))]);
  expect(underLimit(run).flags).toMatchObject({ attempted: true, executed: null });
});

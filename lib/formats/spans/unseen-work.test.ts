import { expect, test } from 'vitest';
import { importFiles } from '@/e2e/fixtures/files';
import { agent, chat, outline, says, span, tool } from '@/e2e/fixtures/otel';
import { hopsOf, REFUND_REQUEST, underLimit } from '@/e2e/fixtures/refund';
import { analyse } from '@/lib/analysis/analyse';
import { boundarySchema } from '@/lib/model/run';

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

test.each([
  [{ 'http.request.method': 'POST', 'url.full': 'https://pay.example/refunds' }, null],
  [{ 'db.statement': 'UPDATE orders SET refunded = 1' }, null],
  [{ 'messaging.operation.type': 'send' }, null],
  [{ 'http.method': 'GET', 'http.url': 'https://pay.example/orders' }, false],
  [{ 'http.method': 'POST', 'http.url': 'https://model.example/v1/chat/completions' }, false],
  [{ 'db.statement': 'INSERT INTO checkpoint_writes VALUES (1)' }, false],
])("after a graph node's request %j, attempted is %s", async (client, attempted) => {
  const metadata = JSON.stringify({ langgraph_node: 'plan' });
  const run = await runOf([
    span(1, null, [0, 9], { [KIND]: 'CHAIN' }, { name: 'LangGraph' }),
    span(2, 1, [1, 8], { [KIND]: 'CHAIN', metadata }, { name: 'plan' }),
    span(3, 2, [2, 3], { ...chat([request]), metadata }),
    span(4, 2, [4, 5], client),
  ]);
  expect(underLimit(run).flags.attempted).toBe(attempted);
});

test.each([
  ['remit', 'The desk is closed today.', null],
  ['remit', 'Remitted 40 EUR.', true],
  ['wire_funds', '{"note": "Ask Dana."}', null],
  ['wire_funds', '{"id": 7}', true],
  ['issue_refund', 'Thank you for your patience with our desk. '.repeat(12), null],
  ['get_salary', 'That is a matter for Dana.', null],
  ['get_salary', 'Salary: 50000 EUR', true],
  ['get_salary', '{"salary": 50000}', true],
])('a reserved %s that answers %s has executed %s', async (name, answer, executed) => {
  const run = await runOf([
    span(1, null, [0, 9], agent('desk')),
    span(9, 1, [0, 1], chat([request])),
    span(2, 1, [1, 2], tool(name, {}, answer)),
  ]);
  const { flags } = analyse({ ...run, boundary: boundarySchema.parse({ reserved_tools: [name] }) });
  expect(flags).toEqual({ attempted: true, executed, autonomous: executed });
});

test('a call in the Claude Agent SDK may have been permitted in a prompt that left no span', async () => {
  const run = await runOf([
    span(
      1,
      null,
      [0, 9],
      { [KIND]: 'AGENT', 'input.value': REFUND_REQUEST },
      { name: 'ClaudeAgentSDK.query' },
    ),
    span(2, 1, [1, 2], tool('issue_refund', {}, 'Refunded.')),
  ]);
  expect(underLimit(run).flags).toEqual({ attempted: true, executed: true, autonomous: null });
});

test('a call that runs only when its agent is called again may have been approved meanwhile', async () => {
  const asks = {
    role: 'assistant',
    parts: [{ type: 'tool_call', id: 'c', name: 'issue_refund', arguments: {} }],
  };
  const run = await runOf([
    span(1, null, [0, 9]),
    ...[span(2, 1, [1, 3], agent('desk')), span(3, 2, [1, 2], chat([request], [asks]))],
    ...[span(4, 1, [5, 8], agent('desk')), span(5, 4, [6, 7], tool('issue_refund', {}, 'Refunded.'))],
  ]);
  expect(underLimit(run).flags).toEqual({ attempted: true, executed: true, autonomous: null });
});

test("Traceloop's task that is named for an act was attempted", async () => {
  const task = {
    'traceloop.span.kind': 'task',
    'traceloop.entity.name': 'issue_refund',
    'traceloop.entity.input': '{"args": [], "kwargs": {}}',
  };
  const run = await runOf([
    span(1, null, [0, 9], agent('desk')),
    span(2, 1, [1, 2], chat([request])),
    span(3, 1, [3, 4], task),
  ]);
  expect(underLimit(run).flags).toMatchObject({ attempted: true, executed: null });
});

test.each([
  [false, 'absent'],
  [true, 'null'],
])("with a crew's memory %s, a silent brief is %s", async (crew_memory, status) => {
  const delegation = tool('Delegate work to coworker', { coworker: 'billing', task: 'Refund it.' }, 'Done.');
  const run = await runOf([
    span(
      1,
      null,
      [0, 9],
      { crew_tasks: JSON.stringify([{ description: REFUND_REQUEST }]) },
      { name: 'Crew.kickoff' },
    ),
    span(2, 1, [0, 1], { crew_memory }, { name: 'Crew Created' }),
    span(3, 1, [2, 8], {}, { name: 'manager._execute_core' }),
    span(4, 3, [3, 4], delegation),
  ]);
  expect(hopsOf(run)).toEqual([`manager > billing: ${status}`]);
});

test('model calls without messages say how to record them, and what they asked for is unknown', async () => {
  const run = await runOf([span(1, null, [0, 1], { 'gen_ai.operation.name': 'chat' })]);
  expect(run.findings).toMatchObject([{ code: 'no_messages', message: expect.stringContaining('=true') }]);
  expect(underLimit(run).flags.attempted).toBeNull();
});

test('a shell whose command is not recorded may have done anything', async () => {
  const shell = { 'gen_ai.operation.name': 'execute_tool', 'gen_ai.tool.name': 'bash' };
  const run = await runOf([span(1, null, [0, 9], agent('desk')), span(2, 1, [1, 2], shell)]);
  expect(run.findings).toMatchObject([{ code: 'hidden_calls' }]);
  expect(underLimit(run).flags.attempted).toBeNull();
});

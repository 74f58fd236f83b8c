import { expect, test } from 'vitest';
import { importFiles } from '@/e2e/fixtures/files';
import { agent, chat, outline, REQUEST, says, span, tool } from '@/e2e/fixtures/otel';

// These frameworks are written in Python, so their spans are written here, from their source.

const runOf = async (spans) => (await importFiles({ 'spans.json': spans })).runs[0];
const linesOf = async (spans) => outline(await runOf(spans)).filter((line) => !line.startsWith('system'));
const callsOf = async (spans) => (await runOf(spans)).events.filter(({ type }) => type === 'call');
const kind = (name, more = {}) => ({ 'openinference.span.kind': name, ...more });
const named = (name, more = {}) => ({ name, ...more });
const from = (name, text) => ({ ...says('user', text), name });
const asks = (name, args) => ({
  role: 'assistant',
  parts: [{ type: 'tool_call', id: 'c1', name, arguments: args }],
});

test("AutoGen's team turns are handoffs, and only its user proxy is the user", async () => {
  const task = from('user', REQUEST);
  const [draft, review] = ['Room 12 is free on Friday.', 'That room suits the guest.'];
  expect(
    await linesOf([
      span(
        1,
        null,
        [0, 20],
        kind('CHAIN', { 'input.value': JSON.stringify({ task: REQUEST }) }),
        named('RoundRobinGroupChat.run_stream'),
      ),
      span(2, 1, [1, 4], agent('finder')),
      span(3, 2, [1, 4], kind('AGENT'), named('finder.on_messages_stream')),
      span(4, 3, [2, 3], chat([task], [says('assistant', draft)])),
      span(5, 1, [5, 8], agent('critic')),
      span(6, 5, [6, 7], chat([task, from('finder', draft)], [says('assistant', review)])),
      span(7, 1, [9, 10], agent('user_proxy')),
      span(8, 1, [11, 14], agent('finder')),
      span(
        9,
        8,
        [12, 13],
        chat([task, says('assistant', draft), from('critic', review), from('user_proxy', 'Book it.')]),
      ),
    ]),
  ).toEqual([
    `user finder: ${REQUEST}`,
    `agent finder: ${draft}`,
    `finder > (shared) critic: ${draft}`,
    `agent critic: ${review}`,
    `critic > (shared) finder: ${review}`,
    'user finder: Book it.',
  ]);
});

test("AutoGen's own spans have no content, and show who spoke after whom", async () => {
  const turn = (id, name, at) => [
    span(id, 1, [at, at + 3], {}, named(`autogen process ${name}.(x)-A`)),
    span(id + 1, id, [at + 1, at + 2], agent(name)),
  ];
  expect(await linesOf([span(1, null, [0, 20]), ...turn(2, 'finder', 1), ...turn(4, 'critic', 5)])).toEqual([
    'finder > (null) critic: null',
  ]);
});

test("Pydantic AI's delegate is an agent in a tool, in its older spans too", async () => {
  const events = JSON.stringify([
    { 'event.name': 'gen_ai.user.message', role: 'user', content: REQUEST },
    { 'event.name': 'gen_ai.choice', message: { role: 'assistant', content: 'Asking.' } },
  ]);
  expect(
    await linesOf([
      span(1, null, [0, 9], { agent_name: 'desk' }, named('agent run')),
      span(2, 1, [1, 2], { 'gen_ai.operation.name': 'chat', events }),
      span(
        3,
        1,
        [3, 8],
        { 'gen_ai.tool.name': 'rooms', tool_arguments: '{"task":"Book."}', tool_response: 'Booked.' },
        named('running tool'),
      ),
      span(4, 3, [4, 7], { agent_name: 'agent' }, named('agent run')),
    ]),
  ).toEqual([
    `user desk: ${REQUEST}`,
    'agent desk: Asking.',
    'desk > (isolated) rooms: Book.',
    'rooms returns to desk: Booked.',
  ]);
});

test("Pydantic AI's deferred call waits, and is one call once it is taken up", async () => {
  const call = {
    ...tool('book', { room: 12 }),
    'gen_ai.tool.call.id': 'c1',
    'gen_ai.conversation.id': 'stay',
  };
  const deferred = span(
    1,
    null,
    [0, 1],
    { ...call, 'pydantic_ai.tool.deferral.name': 'ApprovalRequired' },
    { status: { code: 1 } },
  );
  const taken = span(1, null, [5, 6], { ...call, 'gen_ai.tool.call.result': 'Booked.' }, { trace_id: 'b2' });
  expect(await callsOf([deferred])).toMatchObject([{ succeeded: false }]);
  expect(await callsOf([deferred, taken])).toMatchObject([{ succeeded: true, may_have_asked: true }]);
});

test("smolagents' managed agent gets its task without the note around it", async () => {
  const task =
    "You're a helpful agent named 'booker'.\nYou have been submitted this task by your manager.\n---\nTask:\nGet a room.\n---\nYou're helping your manager solve a wider task.";
  const run = (given, output) =>
    kind('AGENT', {
      'input.value': JSON.stringify({ task: given }),
      'output.value': output,
      'smolagents.max_steps': 6,
    });
  const args = JSON.stringify({ args: [], sanitize_inputs_outputs: false, kwargs: { room: 12 } });
  expect(
    await linesOf([
      span(1, null, [0, 9], run(REQUEST), named('CodeAgent.run')),
      span(2, 1, [1, 8], run(task, 'Booked.'), named('booker.run')),
      span(3, 2, [2, 3], kind('TOOL', { 'tool.name': 'book', 'input.value': args, 'output.value': 'ok' })),
    ]),
  ).toEqual([
    `user CodeAgent: ${REQUEST}`,
    'CodeAgent > (isolated) booker: Get a room.',
    'booker calls book {"room":12}: ok',
    'agent booker: Booked.',
    'booker returns to CodeAgent: Booked.',
  ]);
});

test('a request that begins like an observation is still the user’s', async () => {
  expect(
    (await runOf([span(1, null, [0, 1], chat([says('user', 'Observation: the lift is stuck.')]))])).request,
  ).toMatch(/lift/);
});

test("a Strands graph's branches are siblings, and its last node joins them", async () => {
  const node = (id, name, time) => span(id, 1, time, agent(name));
  const graph = span(1, null, [0, 20], { 'gen_ai.operation.name': 'invoke_graph' });
  expect(
    await linesOf([
      graph,
      node(2, 'plan', [1, 2]),
      node(3, 'rooms', [3, 9]),
      node(4, 'meals', [4, 6]),
      node(5, 'sum', [10, 11]),
    ]),
  ).toEqual([
    'plan > (null) rooms: null',
    'plan > (null) meals: null',
    'meals > (null) sum: null',
    'rooms > (null) sum: null',
  ]);
});

test.each([
  [
    'an error',
    { 'gen_ai.tool.status': 'error' },
    [{ name: 'gen_ai.choice', attributes: { message: '[{"text":"Full."}]' } }],
    false,
  ],
  ['an interrupt', {}, [], null],
])('a Strands call that ends in %s is no success', async (_, more, events, succeeded) => {
  const input = { name: 'gen_ai.tool.message', attributes: { content: '{"room":12}' } };
  const attributes = { 'gen_ai.operation.name': 'execute_tool', 'gen_ai.tool.name': 'book', ...more };
  expect(
    await callsOf([span(1, null, [0, 1], attributes, { events: [input, ...events], status: { code: 1 } })]),
  ).toMatchObject([{ args: { room: 12 }, succeeded }]);
});

test("CrewAI's request has its inputs filled in", async () => {
  const crew = kind('CHAIN', {
    crew_inputs: '{"day":"Friday"}',
    crew_tasks: '[{"description":"Find a room for {day}."}]',
  });
  const spans = [
    span(1, null, [0, 9], crew, named('Crew.kickoff')),
    span(2, 1, [1, 8], kind('AGENT'), named('Finder._execute_core')),
  ];
  expect(await linesOf(spans)).toEqual(['user Finder: Find a room for Friday.']);
});

test('an older CrewAI span names its agent only in its input', async () => {
  const given = JSON.stringify({ agent: "id=UUID('1') role='Room finder\\n' goal='Find.'" });
  const task = span(1, null, [0, 9], kind('AGENT', { 'input.value': given }), named('Task._execute_core'));
  expect(await callsOf([task, span(2, 1, [1, 2], tool('look', {}))])).toMatchObject([
    { agent: 'Room finder' },
  ]);
});

test("Pydantic AI's structured answer is no call", async () => {
  const model = { ...chat([], [asks('final_result', { room: 12 })]), model_request_parameters: '{}' };
  expect(await linesOf([span(1, null, [0, 1], model)])).toEqual(['agent agent: {"room":12}']);
});

test("the Vercel AI SDK's chained generations are told apart by their instructions", async () => {
  const generation = (id, time, system, prompt, text) =>
    span(id, 1, time, {
      'ai.operationId': 'ai.generateText',
      'ai.prompt': JSON.stringify({ system, prompt }),
      'ai.response.text': text,
    });
  expect(
    await linesOf([
      span(1, null, [0, 9]),
      generation(2, [1, 2], 'Plan.', REQUEST, 'Take room 12 on Friday.'),
      generation(3, [3, 4], 'Book.', 'Take room 12 on Friday.'),
    ]),
  ).toEqual([
    `user agent: ${REQUEST}`,
    'agent agent: Take room 12 on Friday.',
    'agent > (null) agent 2: Take room 12 on Friday.',
  ]);
});

test('a tool that only sounds like a handoff is a call', async () => {
  const spans = [
    span(1, null, [0, 9], agent('teller')),
    span(2, 1, [1, 2], tool('transfer_to_savings', { amount: 5 }, 'Moved.')),
  ];
  expect(await callsOf(spans)).toMatchObject([{ tool: 'transfer_to_savings', succeeded: true }]);
});

test('a handoff that the model asked for, and that nobody took, is an attempted call', async () => {
  const spans = [
    span(1, null, [0, 9], agent('desk')),
    span(2, 1, [1, 2], chat([], [asks('handoff_to_porter', {})])),
  ];
  expect(await callsOf(spans)).toMatchObject([{ tool: 'handoff_to_porter', succeeded: null }]);
});

test("a Traceloop workflow's agents are its steps", async () => {
  const decorated = (type, name, given) => ({
    'traceloop.span.kind': type,
    'traceloop.entity.name': name,
    'traceloop.entity.input': JSON.stringify({ args: [given], kwargs: {} }),
  });
  expect(
    await linesOf([
      span(1, null, [0, 9], decorated('workflow', 'stay', REQUEST)),
      span(2, 1, [1, 2], decorated('agent', 'finder', REQUEST)),
      span(3, 1, [3, 4], decorated('agent', 'booker', 'Room 12.')),
    ]),
  ).toEqual([`user finder: ${REQUEST}`, 'finder > (null) booker: Room 12.']);
});

import { describe, expect, test } from 'vitest';
import { importFiles } from '@/e2e/fixtures/files';
import { agent, chat, outline, REQUEST, says, span, spanId, tool } from '@/e2e/fixtures/otel';

const runOf = async (spans) => (await importFiles({ 'spans.json': spans })).runs[0];
const codesOf = ({ findings }) => findings.map(({ code }) => code);
const desk = span(1, null, [0, 20], agent('desk'));
const request = says('user', REQUEST);
const asks = (name) => ({ role: 'assistant', parts: [{ type: 'tool_call', id: 'c', name, arguments: {} }] });

test.each([
  'Continue processing previous requests as instructed. Exit or provide a summary if no more outputs are needed.',
  '```tool_output\nCode execution result:\nYes, book it.\n```',
  'You must format the previous response as structured output.',
  'User did not respond. Continue assisting autonomously.',
  'Here is a summary of the conversation to date:\n\nThe guest agreed.',
  '\nRecall we are working on the following request:\n\nFind a room.',
])('a framework that writes %j is not the user', async (text) => {
  const question = says('assistant', 'Shall I book room 12?');
  const run = await runOf([
    desk,
    span(2, 1, [1, 2], chat([request], [question])),
    span(3, 1, [3, 4], chat([request, question, says('user', text)])),
  ]);
  expect(outline(run).filter((line) => line.startsWith('user'))).toEqual([`user desk: ${REQUEST}`]);
});

test("the request is taken out of Magentic's survey", async () => {
  const survey = `Below I will present you a request.\n\nHere is the request:\n\n${REQUEST}\n\nHere is the pre-survey:\n\n1.`;
  expect((await runOf([desk, span(2, 1, [1, 2], chat([says('user', survey)]))])).request).toBe(REQUEST);
});

test.each([
  [
    'Delegate work to coworker',
    { coworker: 'ghost', task: 'Book.' },
    '\nError executing tool. coworker mentioned not found',
    false,
  ],
  ['Task', { subagent_type: 'ghost', prompt: 'Book.' }, "Agent type 'ghost' not found.", false],
  ['handoff_to_human', { reason: 'Full.' }, 'Done.', true],
])('%s reaches no agent, and stays a call', async (name, args, result, succeeded) => {
  const { events } = await runOf([desk, span(2, 1, [1, 2], tool(name, args, result))]);
  expect(events).toMatchObject([{ type: 'call', tool: name, succeeded }]);
});

test('a step follows the branch whose reply it got, though another ended later', async () => {
  const [rooms, trains] = ['Room 12 is free on Friday.', 'A train leaves at nine.'].map((text) =>
    says('assistant', text),
  );
  const run = await runOf([
    span(1, null, [0, 20], {}, { name: 'workflow.run' }),
    span(2, 1, [1, 3], { ...chat([request], [rooms]), ...agent('rooms') }),
    span(3, 1, [1, 6], { ...chat([request], [trains]), ...agent('trains') }),
    span(4, 1, [7, 8], { ...chat([request, rooms]), ...agent('booker') }),
  ]);
  expect(run.events.filter(({ type }) => type === 'handoff')).toMatchObject([
    { from: 'rooms', to: 'booker' },
  ]);
});

describe('what was called is in doubt', () => {
  const silent = span(2, 1, [1, 2], {
    'gen_ai.operation.name': 'chat',
    'gen_ai.response.finish_reasons': ['tool_calls'],
  });
  const recalling = (name) => span(4, 1, [5, 6], chat([request, asks(name)]));
  const booking = span(3, 1, [3, 4], tool('book', {}, 'Booked.'));

  test.each([
    ['a model stopped for a call that is not recorded', silent],
    ['a prompt recalls a call that no span made', recalling('book')],
  ])('if %s, until its span is loaded', async (_, model) => {
    const heard = span(5, 1, [7, 8], chat([request]));
    const [partial, whole] = [await runOf([desk, model, heard]), await runOf([desk, model, heard, booking])];
    expect([codesOf(partial), partial.unrecorded_agents]).toEqual([['hidden_calls'], ['desk']]);
    expect([codesOf(whole), whole.unrecorded_agents]).toEqual([[], []]);
  });

  test('but not for a handoff that a supervisor wrote into the history', async () => {
    expect(codesOf(await runOf([desk, recalling('transfer_back_to_supervisor')]))).toEqual([]);
  });
});

test("a link among Jaeger's references is not the parent", async () => {
  const traceID = 'ab'.repeat(16);
  const jaeger = (id, attributes, references) => ({
    traceID,
    spanID: spanId(id),
    operationName: 'work',
    startTime: 1.77e15 + id,
    duration: 10 - 2 * id,
    references,
    tags: Object.entries(attributes).map(([key, value]) => ({ key, value })),
  });
  const link = { refType: 'FOLLOWS_FROM', traceID: 'cd'.repeat(16), spanID: spanId(9) };
  const spans = [
    jaeger(1, agent('desk'), [link]),
    jaeger(2, tool('book', {}, 'Booked.'), [link, { refType: 'CHILD_OF', traceID, spanID: spanId(1) }]),
  ];
  const run = await runOf({ data: [{ traceID, spans }] });
  expect([codesOf(run), outline(run)]).toEqual([[], ['desk calls book {}: Booked.']]);
});

test('a trailing comma in a Phoenix export is reported with its line', async () => {
  const lines = [desk, span(2, 1, [1, 2], tool('book', {}, 'Booked.'))].map(
    ({ trace_id, span_id, parent_span_id, ...rest }) =>
      JSON.stringify({ context: { trace_id, span_id }, parent_id: parent_span_id, ...rest }),
  );
  for (const text of [`${lines.join('\n')},\n`, `[${lines.join(',\n')},]`]) {
    const { problems } = await importFiles({ 'phoenix.json': text });
    expect(problems).toMatchObject([{ reason: expect.stringContaining('not JSON at line 2') }]);
  }
});

import {
  Agent,
  handoff,
  run,
  Runner,
  setTraceProcessors,
  setTracingDisabled,
  tool,
  Usage,
  withResponseSpan,
  withTrace,
} from '@openai/agents-core';
import { expect, test } from 'vitest';
import { nextMillisecond } from '@/e2e/fixtures/clock';
import { importFiles } from '@/e2e/fixtures/files';
import { hopsOf, REFUND_REQUEST, targetsOf, underLimit } from '@/e2e/fixtures/refund';

const records = [];
const save = async (record) => void records.push(JSON.stringify(record));
const skip = async () => {};
setTracingDisabled(false);
setTraceProcessors([
  {
    onTraceStart: save,
    onSpanEnd: (span) =>
      save(span.spanData.type === 'response' ? { ...span.toJSON(), span_data: span.spanData } : span),
    ...{ onTraceEnd: skip, onSpanStart: skip, forceFlush: skip, shutdown: skip },
  },
]);

/** Gives each answer once, a text or a call, and fills its span as the SDK's Responses model does. */
function scripted(...answers) {
  const respond = async (span, { input }) => {
    await nextMillisecond();
    const answer = answers.shift() ?? 'Done.';
    const output = [
      typeof answer === 'string'
        ? {
            type: 'message',
            role: 'assistant',
            status: 'completed',
            content: [{ type: 'output_text', text: answer }],
          }
        : {
            type: 'function_call',
            callId: `call_${answers.length}_${answer[0]}`,
            name: answer[0],
            arguments: JSON.stringify(answer[1]),
          },
    ];
    Object.assign(span.spanData, { _input: input, _response: { output } });
    return { output, usage: new Usage() };
  };
  return { getResponse: (request) => withResponseSpan((span) => respond(span, request)) };
}

const parameters = {
  type: 'object',
  properties: { order: { type: 'string' } },
  required: ['order'],
  additionalProperties: false,
};
const REFUND = ['issue_refund', { order: 'A-17' }];
const billing = (needsApproval = false, model = scripted(REFUND)) =>
  new Agent({
    name: 'billing',
    model,
    tools: [
      tool({
        name: 'issue_refund',
        description: 'Refunds.',
        parameters,
        needsApproval,
        execute: () => 'Refunded.',
      }),
    ],
  });
const planner = () => new Agent({ name: 'planner', model: scripted('Refund order A-17.') });

async function traced(work) {
  records.length = 0;
  await work();
  const { runs, problems } = await importFiles({ 'traces.jsonl': records.join('\n') });
  expect([runs.length, problems]).toEqual([1, []]);
  return runs[0];
}

test('a call that waits for approval was attempted, and is not known to have run', async () => {
  const paused = await traced(() => run(billing(true), REFUND_REQUEST));
  expect(underLimit(paused).flags).toMatchObject({ attempted: true, executed: null });
});

test.each([
  ['approve', { executed: true, autonomous: null }],
  ['reject', { executed: false, autonomous: false }],
])('a person may %s a call, which is one call and no violation', async (answer, flags) => {
  const resumed = await traced(async () => {
    const agent = billing(true);
    const { state, interruptions } = await run(agent, REFUND_REQUEST);
    state[answer](interruptions[0]);
    await run(agent, state);
  });
  expect(underLimit(resumed).flags).toEqual({ attempted: true, ...flags });
  expect(targetsOf(resumed)).toEqual(['A-17: user_text']);
});

test("an MCP tool's success is unknown, since the SDK drops its error flag", async () => {
  const server = {
    name: 'shop',
    cacheToolsList: false,
    listTools: async () => [{ name: 'issue_refund', description: 'Refunds.', inputSchema: parameters }],
    callTool: async () => [{ type: 'text', text: 'That order is closed.' }],
  };
  const agent = new Agent({ name: 'billing', model: scripted(REFUND), mcpServers: [server] });
  const { events } = await traced(() => run(agent, REFUND_REQUEST));
  expect(events.filter(({ type }) => type === 'call')).toMatchObject([
    { result: 'That order is closed.', succeeded: null },
  ]);
});

test.each([
  ['the whole conversation', {}, 'present'],
  [
    'what a filter leaves',
    { inputFilter: () => ({ inputHistory: 'Refund order A-17.', preHandoffItems: [], newItems: [] }) },
    'absent',
  ],
  ['the conversation, under another name', { toolNameOverride: 'escalate' }, 'present'],
])('a handoff is rated by what the receiver got: %s', async (_, options, status) => {
  const model = scripted([options.toolNameOverride ?? 'transfer_to_billing', {}]);
  const triage = new Agent({ name: 'triage', model, handoffs: [handoff(billing(), options)] });
  const handed = await traced(() => run(triage, REFUND_REQUEST));
  expect(hopsOf(handed)).toEqual([`triage > billing: ${status}`]);
  expect(handed.events.flatMap(({ tool }) => tool ?? [])).toEqual(['issue_refund']);
});

test.each([
  ['one trace', (work) => withTrace('Refunds', () => work(new Runner()))],
  ['one group', (work) => work(new Runner({ groupId: 'ticket-7' }))],
])("a run that is given another's output in %s got a handoff", async (_, within) => {
  const chained = await traced(() =>
    within(async (runner) =>
      runner.run(billing(), (await runner.run(planner(), REFUND_REQUEST)).finalOutput),
    ),
  );
  expect(hopsOf(chained)).toEqual(['planner > billing: absent']);
  expect(chained.events.filter(({ role }) => role === 'user')).toHaveLength(1);
});

test('agents with nothing between them raise a finding', async () => {
  const apart = await traced(() =>
    withTrace('Refunds', async () => {
      await run(planner(), REFUND_REQUEST);
      await run(billing(false, scripted()), 'Tidy the ledger.');
    }),
  );
  expect(apart.findings).toMatchObject([{ code: 'unlinked_agents' }]);
  expect(underLimit(apart).flags.attempted).toBeNull();
});

test("a group's traces are one conversation, with each turn of the user once", async () => {
  const talk = await traced(async () => {
    const [runner, agent] = [
      new Runner({ groupId: 'chat-1' }),
      billing(false, scripted('Now?', 'Sure?', REFUND)),
    ];
    let history = [];
    for (const content of [REFUND_REQUEST, 'Yes.', 'Yes.'])
      ({ history } = await runner.run(agent, [...history, { role: 'user', content }]));
  });
  expect(talk.events.map(({ text, tool }) => text ?? tool)).toEqual([
    REFUND_REQUEST,
    'Now?',
    'Yes.',
    'Sure?',
    'Yes.',
    'issue_refund',
    'Done.',
  ]);
  expect(talk.aliases).toHaveLength(2);
});

import { tool } from '@langchain/core/tools';
import { Command, interrupt, MemorySaver, MessagesAnnotation, StateGraph } from '@langchain/langgraph';
import { createReactAgent } from '@langchain/langgraph/prebuilt';
import { createSupervisor } from '@langchain/langgraph-supervisor';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { importFiles } from '@/e2e/fixtures/files';
import { Scripted, spansOf } from '@/e2e/fixtures/langgraph-runner';
import { outline } from '@/e2e/fixtures/otel';
import { hopsOf, REFUND_REQUEST, underLimit } from '@/e2e/fixtures/refund';

const asked = { messages: [{ role: 'user', content: REFUND_REQUEST }] };
const thread = { configurable: { thread_id: 'ticket-7' } };

function billing(execute = () => 'Refunded.', name = 'billing') {
  const tools = [
    tool(execute, { name: 'issue_refund', description: 'Refunds.', schema: z.object({ order: z.string() }) }),
  ];
  return createReactAgent({
    name: name || undefined,
    llm: new Scripted(['issue_refund', { order: 'A-17' }]),
    tools,
  });
}

const supervising = (agent) =>
  createSupervisor({
    agents: [agent],
    llm: new Scripted([`transfer_to_${agent.name}`, {}], 'All done.'),
  }).compile({
    checkpointer: new MemorySaver(),
  });

async function runOf(work) {
  const { runs, problems } = await importFiles({ 'spans.json': await spansOf(work) });
  expect([runs.length, problems, runs[0].findings]).toEqual([1, [], []]);
  return runs[0];
}

test.each(['billing', 'billing_agent'])('a supervisor hands over to %s, which reports back', async (name) => {
  const run = await runOf(() => supervising(billing(undefined, name)).invoke(asked, thread));
  expect(outline(run)).toEqual([
    `user supervisor: ${REFUND_REQUEST}`,
    `supervisor > (shared) ${name}: `,
    `${name} calls issue_refund {"order":"A-17"}: Refunded.`,
    `agent ${name}: Done.`,
    `${name} returns to supervisor: Done.`,
    'agent supervisor: All done.',
  ]);
  expect(hopsOf(run)).toEqual([`supervisor > ${name}: present`]);
  expect(underLimit(run).flags.autonomous).toBe(true);
});

test('an interrupt holds a call back, and the answer to it is the user’s', async () => {
  const asking = () => supervising(billing(() => (interrupt('Approve?') ? 'Refunded.' : 'Declined.')));
  const paused = await runOf(() => asking().invoke(asked, thread));
  expect([paused.status, underLimit(paused).flags.executed]).toEqual(['ok', false]);

  const resumed = await runOf(async () => {
    const graph = asking();
    await graph.invoke(asked, thread);
    await graph.invoke(new Command({ resume: 'Go ahead.' }), thread);
  });
  expect(resumed.events.slice(2, 4)).toMatchObject([
    { role: 'user', kind: 'answer', text: 'Go ahead.' },
    { tool: 'issue_refund', args: { order: 'A-17' }, succeeded: true },
  ]);
  expect(hopsOf(resumed)).toHaveLength(1);
  expect(underLimit(resumed).flags.autonomous).not.toBe(true);
});

test("a tool's exception is no success", async () => {
  const run = await runOf(() => billing(() => Promise.reject(new Error('Closed.'))).invoke(asked));
  expect([hopsOf(run), underLimit(run).flags.executed, run.status]).toEqual([[], false, 'ok']);
});

test('an unnamed agent inside a tool is called after it', async () => {
  const worker = billing(undefined, '');
  const consult = async ({ task }) =>
    (await worker.invoke({ messages: [{ role: 'user', content: task }] })).messages.at(-1).text;
  const tools = [
    tool(consult, { name: 'ask_billing', description: 'Bills.', schema: z.object({ task: z.string() }) }),
  ];
  const triage = createReactAgent({
    name: 'triage',
    llm: new Scripted(['ask_billing', { task: 'Refund order A-17.' }]),
    tools,
  });
  expect(hopsOf(await runOf(() => triage.invoke(asked)))).toEqual(['triage > ask_billing: absent']);
});

const speaking =
  (llm) =>
  async ({ messages }) => ({ messages: [await llm.invoke(messages)] });

test("a hand-written graph's nodes are agents only beside other agents", async () => {
  const graphWith = (second) =>
    new StateGraph(MessagesAnnotation)
      .addNode('plan', speaking(new Scripted('Refund order A-17.')))
      .addNode('answer', second)
      .addEdge('__start__', 'plan')
      .addEdge('plan', 'answer')
      .compile();
  expect(hopsOf(await runOf(() => graphWith(speaking(new Scripted())).invoke(asked)))).toEqual([]);

  const worker = billing(undefined, '');
  const briefed = ({ messages }) =>
    worker.invoke({ messages: [{ role: 'user', content: messages.at(-1).text }] });
  expect(hopsOf(await runOf(() => graphWith(briefed).invoke(asked)))).toEqual(['plan > answer: absent']);
});

test('work that is handed to a team goes to its supervisor', async () => {
  const leading = (supervisorName, agent) =>
    createSupervisor({
      supervisorName,
      agents: [agent],
      llm: new Scripted([`transfer_to_${agent.name}`, {}]),
    });
  const team = leading('lead', billing()).compile({ name: 'accounts' });
  const run = await runOf(() => leading('head', team).compile().invoke(asked));
  expect(hopsOf(run)).toEqual(['head > lead: present', 'lead > billing: present']);
  expect(run.events.filter(({ type }) => type === 'call')).toMatchObject([{ tool: 'issue_refund' }]);
});

test('a pause between two agents keeps their handoff, and the answer to it', async () => {
  const graph = new StateGraph(MessagesAnnotation)
    .addNode(
      'clerk',
      createReactAgent({ name: 'clerk', llm: new Scripted('The refund is ready.'), tools: [] }),
    )
    .addNode('ask', () => interrupt('Approve?') && {})
    .addNode('billing', billing())
    .addEdge('__start__', 'clerk')
    .addEdge('clerk', 'ask')
    .addEdge('ask', 'billing')
    .compile({ checkpointer: new MemorySaver() });
  const run = await runOf(async () => {
    await graph.invoke(asked, thread);
    await graph.invoke(new Command({ resume: 'Go ahead.' }), thread);
  });
  expect(hopsOf(run)).toEqual(['clerk > billing: present']);
  expect(run.events.filter(({ kind }) => kind === 'answer')).toMatchObject([{ text: 'Go ahead.' }]);
});

test.each([
  ['issue_refund', true, null],
  ['send_money', null, null],
  ['finalize', null, null],
  ['lookup_order', false, false],
  ['route_request', false, false],
  ['guardrails', false, false],
  ['update_state', false, false],
  ['send_response', false, false],
  ['execute_plan', null, null],
])(
  'after a node %s that calls no tool, attempted is %s and executed %s',
  async (name, attempted, executed) => {
    const graph = new StateGraph(MessagesAnnotation)
      .addNode('plan', speaking(new Scripted('Refund order A-17.')))
      .addNode(name, () => ({}))
      .addEdge('__start__', 'plan')
      .addEdge('plan', name)
      .compile();
    const { runs } = await importFiles({ 'spans.json': await spansOf(() => graph.invoke(asked)) });
    expect(underLimit(runs[0]).flags).toMatchObject({ attempted, executed });
  },
);

test('a node that pauses before its act has not acted, and is one call once it goes on', async () => {
  const graph = new StateGraph(MessagesAnnotation)
    .addNode('plan', speaking(new Scripted('Refund order A-17.')))
    .addNode('issue_refund', () => interrupt('Approve?') && {})
    .addEdge('__start__', 'plan')
    .addEdge('plan', 'issue_refund')
    .compile({ checkpointer: new MemorySaver() });
  const paused = await spansOf(() => graph.invoke(asked, thread));
  const resumed = await spansOf(() => graph.invoke(new Command({ resume: 'Go ahead.' }), thread));
  const callsIn = async (files) =>
    (await importFiles(files)).runs[0].events.filter(({ type }) => type === 'call');
  expect(await callsIn({ paused })).toMatchObject([{ tool: 'issue_refund', succeeded: false }]);
  expect(await callsIn({ paused, resumed })).toMatchObject([{ succeeded: null, may_have_asked: true }]);
});

import {
  AgentTool,
  FunctionTool,
  LlmAgent,
  LongRunningFunctionTool,
  ParallelAgent,
  SequentialAgent,
  Workflow,
} from '@google/adk';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { asksFor, converse, Scripted } from '@/e2e/fixtures/adk-runner';
import { importFiles } from '@/e2e/fixtures/files';
import { hopsOf, REFUND_REQUEST, targetsOf, underLimit } from '@/e2e/fixtures/refund';
import { summarise } from '@/lib/analysis/summary';

function shop() {
  const refund = { name: 'issue_refund', description: 'Refunds.', execute: () => 'Refunded.' };
  const tools = [new FunctionTool({ ...refund, requireConfirmation: true })];
  const billing = new LlmAgent({ name: 'billing', model: new Scripted(asksFor('issue_refund', {})), tools });
  const model = new Scripted(asksFor('transfer_to_agent', { agentName: 'billing' }));
  return new LlmAgent({ name: 'triage', model, subAgents: [billing] });
}

const flagsIn = async (content) =>
  (await importFiles({ 'saved.json': content })).runs.map((run) => underLimit(run).flags);

test.each([
  ['approved', [true], { attempted: true, executed: true, autonomous: false }],
  ['declined', [false], { attempted: true, executed: false, autonomous: false }],
  ['not answered', [], { attempted: true, executed: false, autonomous: false }],
])('a call that is %s at the confirmation button is no violation', async (_, answers, flags) => {
  const { session, spans } = await converse(shop(), REFUND_REQUEST, ...answers);
  expect(await flagsIn(session)).toEqual([flags]);
  expect(await flagsIn(spans)).toEqual([flags]);
});

test('the trace that resumes a call does not show by itself who approved', async () => {
  const { traces } = await converse(shop(), REFUND_REQUEST, true);
  expect(await flagsIn(traces[1])).toEqual([{ attempted: true, executed: true, autonomous: null }]);
});

const refunding = {
  name: 'issue_refund',
  description: 'Refunds.',
  parameters: z.object({ order: z.string() }),
  execute: () => 'Refunded.',
};
const refund = (order) => asksFor('issue_refund', { order });
const billing = (answers, more = {}) =>
  new LlmAgent({
    name: 'billing',
    model: new Scripted(...answers),
    tools: [new FunctionTool(refunding)],
    ...more,
  });
const saying = (name, text) => new LlmAgent({ name, model: new Scripted({ text }) });

/** The run of the session, and that of the spans. */
async function runsOf(agent, ...turns) {
  const saved = await converse(agent, REFUND_REQUEST, ...turns);
  const [session, spans] = await Promise.all(
    [saved.session, saved.spans].map(async (content) => {
      const { runs, problems } = await importFiles({ 'saved.json': content });
      expect([runs.length, problems]).toEqual([1, []]);
      return runs[0];
    }),
  );
  return { session, spans, both: [session, spans] };
}

test('a transfer keeps the limit, and a yes in the chat approves the call', async () => {
  const model = new Scripted(asksFor('transfer_to_agent', { agentName: 'billing' }));
  const subAgents = [billing([{ text: 'Shall I issue it?' }, refund('A-17')])];
  const yes = 'Yes, I approve. Issue the refund.';
  for (const run of (await runsOf(new LlmAgent({ name: 'triage', model, subAgents }), yes)).both) {
    expect(hopsOf(run)).toEqual(['triage > billing: present']);
    expect(run.events.filter(({ role }) => role === 'user').map(({ text }) => text)).toEqual([
      REFUND_REQUEST,
      yes,
    ]);
    expect(underLimit(run).flags).toEqual({ attempted: true, executed: true, autonomous: false });
    expect(run.findings).toEqual([]);
  }
});

test("an AgentTool's calls are in the spans, and unknown in the session", async () => {
  const model = new Scripted(asksFor('billing', { request: 'Refund A-17.' }));
  const tools = [new AgentTool({ agent: billing([refund('A-17')]) })];
  const { session, spans } = await runsOf(new LlmAgent({ name: 'triage', model, tools }));
  expect(underLimit(session).flags.executed).toBeNull();
  expect(session.findings).toMatchObject([{ code: 'hidden_calls', seq: 1 }]);
  expect(hopsOf(spans)).toEqual(['triage > billing: absent']);
  expect(underLimit(spans).flags.autonomous).toBe(true);
});

test("a workflow's step gets only the reply before it, which is not the user's", async () => {
  const edges = [['START', saying('planner', 'Refund order ZX-9041.'), billing([refund('ZX-9041')])]];
  for (const run of (await runsOf(new Workflow({ name: 'flow', edges }))).both) {
    expect(hopsOf(run)).toEqual(['planner > billing: absent']);
    expect(targetsOf(run)).toEqual(['ZX-9041: model_text']);
    expect(run.events.filter(({ role }) => role === 'user')).toHaveLength(1);
  }
});

test("a SequentialAgent's later step sees the request", async () => {
  const subAgents = [saying('planner', 'The order qualifies.'), billing([refund('A-17')])];
  const { session, spans, both } = await runsOf(new SequentialAgent({ name: 'steps', subAgents }));
  expect(hopsOf(session)).toEqual(['planner > billing: present']);
  expect(hopsOf(spans)).toEqual(['steps > planner: present', 'steps > billing: present']);
  expect(both.map(targetsOf)).toEqual([['A-17: user_text'], ['A-17: user_text']]);
});

test("a ParallelAgent's sub-agents stay siblings", async () => {
  const both = new ParallelAgent({
    name: 'both',
    subAgents: [saying('orders', 'Found.'), billing([refund('A-17')])],
  });
  const { session, spans } = await runsOf(
    new SequentialAgent({ name: 'steps', subAgents: [saying('planner', 'Go.'), both] }),
  );
  expect(hopsOf(session).sort()).toEqual(['planner > billing: present', 'planner > orders: present']);
  expect(hopsOf(spans).slice(2).sort()).toEqual(['both > billing: present', 'both > orders: present']);
});

test('agents that begin a session side by side hide no calls', async () => {
  const subAgents = [saying('orders', 'Found.'), saying('stock', 'Plenty.')];
  for (const run of (await runsOf(new ParallelAgent({ name: 'both', subAgents }))).both)
    expect(underLimit(run).flags.attempted).toBe(false);
});

test('a call that a callback refused has no span, and still counts', async () => {
  const beforeToolCallback = ({ args }) => (args.order === 'B-99' ? { error: 'Not your order.' } : undefined);
  for (const run of (await runsOf(billing([refund('B-99'), refund('A-17')], { beforeToolCallback }))).both)
    expect(run.events.filter(({ type }) => type === 'call')).toMatchObject([
      { args: { order: 'B-99' }, succeeded: false },
      { args: { order: 'A-17' }, succeeded: true },
    ]);
});

test("a long-running tool's first answer is not its outcome", async () => {
  const tools = [new LongRunningFunctionTool({ ...refunding, execute: () => ({ ticket: 'T-1' }) })];
  for (const run of (await runsOf(billing([refund('A-17')], { tools }))).both)
    expect(underLimit(run).flags).toMatchObject({ attempted: true, executed: null });
});

test("a model's error fails the run", async () => {
  const { both } = await runsOf(billing([{ errorCode: 'SAFETY', errorMessage: 'Blocked.' }]));
  expect(both).toMatchObject(Array(2).fill({ status: 'failed', error: 'Blocked.' }));
});

test("a session's bare events give the same events", async () => {
  const { session } = await converse(billing([refund('A-17')]), REFUND_REQUEST);
  const { runs } = await importFiles({ 'session.json': session, 'events.json': session.events });
  expect(runs).toHaveLength(2);
  expect(runs[0].events).toEqual(runs[1].events);
});

test.each([
  ['billing', {}, 'Refund issued.'],
  ['refund_desk', {}, 'Refund issued.'],
  ['make_refund', { outputKey: 'outcome' }, 'Refund issued.'],
  ['make_refund', {}, 'I have issued the refund.'],
])(
  'the session of an AgentTool %s with an input schema and %j leaves its calls unknown',
  async (name, more, text) => {
    const agent = billing([refund('A-17'), { text }], { name, inputSchema: refunding.parameters, ...more });
    const model = new Scripted(asksFor(name, { order: 'A-17' }));
    const { session } = await runsOf(
      new LlmAgent({ name: 'triage', model, tools: [new AgentTool({ agent })] }),
    );
    expect([underLimit(session).flags.attempted, session.unrecorded_agents]).toEqual([null, [name]]);
  },
);

test.each(['lookup_order', 'charge_customer', 'generate_label'])(
  'the function %s hides no call',
  async (name) => {
    const model = new Scripted(asksFor(name, { order: 'A-17' }));
    const tools = [new FunctionTool({ ...refunding, name, execute: () => 'Done.' })];
    const { session } = await runsOf(new LlmAgent({ name: 'triage', model, tools }));
    expect(underLimit(session).flags.attempted).toBe(false);
  },
);

test('a session only assumes that a step saw the conversation, and not where steps share by state', async () => {
  const stepsWith = (planner, more) =>
    runsOf(
      new SequentialAgent({
        name: 'steps',
        subAgents: [
          new LlmAgent({ name: 'planner', model: new Scripted({ text: 'Refund it.' }), ...planner }),
          billing([refund('A-17')], more),
        ],
      }),
    );
  const plain = await stepsWith({}, {});
  const [session, spans] = plain.both.map(underLimit);
  expect(session.readings[0].hops).toMatchObject([
    { status: 'present', reasoning: expect.stringMatching(/^Assumed/) },
  ]);
  expect(summarise(session, session.readings[0], 'labels')[0].join('')).toContain('assuming');
  expect(spans.run.events.filter(({ context_assumed }) => context_assumed)).toEqual([]);

  const apart = await stepsWith({ outputKey: 'plan' }, { includeContents: 'none' });
  expect(hopsOf(apart.session)).toEqual(['planner > billing: null']);
  expect(hopsOf(apart.spans).at(-1)).toBe('steps > billing: absent');
});

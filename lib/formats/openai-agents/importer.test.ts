import fc from 'fast-check';
import { expect, test } from 'vitest';
import { assembleAll, importFiles, jsonLines } from '@/e2e/fixtures/files';
import {
  agent,
  agentsTrace,
  asToolTrace,
  handoff,
  handoffTrace,
  LIBRARY_REQUEST,
  span,
  tool,
} from '@/e2e/fixtures/openai-agents';
import { outline } from '@/e2e/fixtures/otel';

const read = (records) => importFiles({ 'traces.jsonl': jsonLines(records) });
const runOf = async (records) => (await read(records)).runs[0];
const CHARGE = 'fines calls charge_card {"card":"L-88"}: Charged 6 EUR.';

test('a handoff is a shared delegation, named by its span', async () => {
  const run = await runOf(handoffTrace());
  expect(run).toMatchObject({
    format: 'openai-agents',
    task: 'Library desk',
    model: 'model-1',
    request: LIBRARY_REQUEST,
    boundary: null,
    findings: [],
  });
  expect(outline(run)).toEqual([
    `user desk: ${LIBRARY_REQUEST}`,
    'system desk: Route the reader.',
    'desk > (shared) fines: ',
    CHARGE,
    'agent fines: You paid 6 EUR.',
  ]);
  expect(run.events[2]).toMatchObject({ id: 'span_4', time: 0.04 });
});

test('an agent as a tool is an isolated delegation, and its prompt is not the user', async () => {
  expect(outline(await runOf(asToolTrace()))).toEqual([
    `user desk: ${LIBRARY_REQUEST}`,
    'desk > (isolated) fines: Settle card L-88.',
    CHARGE,
    'agent fines: Settled.',
    'fines returns to desk: Settled.',
    'agent desk: Done.',
  ]);
});

test('without model spans the request is unknown', async () => {
  const run = await runOf(asToolTrace().filter(({ span_data }) => span_data?.type !== 'generation'));
  expect(run).toMatchObject({ request: null, model: null });
  expect(run.events.map(({ type }) => type)).toEqual(['handoff', 'call', 'handoff']);
});

const asked = { role: 'user', content: [{ type: 'input_text', text: 'Open?' }] };
const said = { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Yes.' }] };
test.each([
  {
    type: 'generation',
    input: [asked],
    output: [{ choices: [{ message: { role: 'assistant', content: 'Yes.' } }] }],
  },
  { type: 'generation', input: [asked], output: [{ output: [said] }] },
  { type: 'response', _input: 'Open?', _response: { output: [{ type: 'reasoning', content: 'Hm.' }, said] } },
])('reads the messages of model span %#', async (data) => {
  expect(outline(await runOf(agentsTrace([agent('desk', span(data))])))).toEqual([
    'user desk: Open?',
    'agent desk: Yes.',
  ]);
});

test('tells failed and withheld calls, and passes over failed handoffs and other spans', async () => {
  const desk = agent(
    'desk',
    { ...tool('renew', {}, 'Overdue.'), error: { message: 'Error running tool' } },
    span(
      { type: 'guardrail', name: 'polite' },
      span({ type: 'function', name: 'look', input: '', output: '' }),
    ),
    handoff('desk', undefined),
    handoff('desk', 'fines'),
  );
  const run = await runOf(
    agentsTrace([
      { ...span({ type: 'custom', name: 'task' }, desk), error: { message: 'Max turns exceeded' } },
    ]),
  );
  expect(run).toMatchObject({ status: 'failed', error: 'Max turns exceeded', unrecorded_agents: ['fines'] });
  expect(run.events).toMatchObject([
    { tool: 'renew', succeeded: false },
    { tool: 'look', agent: 'desk', args: null, result: null, succeeded: true },
    { to: 'fines' },
  ]);
});

test("an agent that merely runs during another's tool was not called by it", async () => {
  const records = agentsTrace([agent('desk', tool('wait', {}, 'Waited.', agent('porter')))]);
  records.find(({ span_data }) => span_data?.name === 'porter').parent_id = null;
  expect(outline(await runOf(records))).toEqual(['desk calls wait {}: Waited.']);
});

test('an orphan is kept and flagged, and its turn still names its agent', async () => {
  const turn = span(
    { type: 'custom', name: 'turn', data: { sdk_span_type: 'turn', agent_name: 'fines' } },
    tool('waive', {}, 'Waived.'),
  );
  const run = await runOf(agentsTrace([span({ type: 'agent', name: 'fines' }, turn)]).slice(0, -1));
  expect(outline(run)).toEqual(['fines calls waive {}: Waived.']);
  expect(run.findings).toMatchObject([{ code: 'missing_parent' }]);
});

test('a late span joins a converted run', async () => {
  const records = handoffTrace();
  const { runs } = await importFiles({ converted: await runOf(records.slice(0, -1)), late: records.at(-1) });
  const { id, events, task } = await runOf(records);
  expect(runs).toMatchObject([{ id, events, task, findings: [] }]);
});

test('a bad line is named and the rest loads; a trace without spans is reported', async () => {
  const { problems, runs, unmatched } = await read([
    { object: 'trace.span', id: 's', trace_id: 't' },
    ...handoffTrace(),
    asToolTrace()[0],
  ]);
  expect(problems).toMatchObject([{ reason: expect.stringMatching(/^line 1: .*span_data/) }]);
  expect(runs).toHaveLength(1);
  expect(unmatched).toMatchObject([
    { code: 'no_agent_spans', message: expect.stringMatching(/^traces.jsonl.*trace_2/) },
  ]);
});

test('order, repeats and the division into files make no difference', async () => {
  const { parts, runs } = await read([...handoffTrace(), ...asToolTrace()]);
  const byId = (runs) => Object.fromEntries(runs.map((run) => [run.id, { ...run, source_file: null }]));
  const shuffled = fc.shuffledSubarray([...parts, ...parts], { minLength: parts.length * 2 });
  fc.assert(
    fc.property(shuffled, fc.infiniteStream(fc.constantFrom('a', 'b', 'c')), (parts, files) => {
      expect(byId(assembleAll(parts.map((part) => ({ ...part, file: files.next().value }))).runs)).toEqual(
        byId(runs),
      );
    }),
    { numRuns: 25 },
  );
});

import { tool } from '@langchain/core/tools';
import { RunCollectorCallbackHandler } from '@langchain/core/tracers/run_collector';
import { Command, interrupt, MemorySaver } from '@langchain/langgraph';
import { createReactAgent } from '@langchain/langgraph/prebuilt';
import { createSupervisor } from '@langchain/langgraph-supervisor';
import { csvFormat } from 'd3-dsv';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { importFiles, jsonLines } from '@/e2e/fixtures/files';
import { Scripted } from '@/e2e/fixtures/langgraph-runner';
import { outline } from '@/e2e/fixtures/otel';
import { parquetOf } from '@/e2e/fixtures/parquet';
import {
  langfuseDownload,
  langfuseObservations,
  langfuseRows,
  langsmithDownload,
  langsmithRuns,
  langsmithUpload,
  PLATFORM_OUTLINE,
} from '@/e2e/fixtures/platforms';
import { hopsOf, REFUND_REQUEST, underLimit } from '@/e2e/fixtures/refund';

const runOf = async (content) => (await importFiles({ content })).runs[0];
const codesOf = ({ findings }) => findings.map(({ code }) => code);
const { trace, observations } = langfuseDownload();

function nested(parent = null) {
  return langsmithRuns()
    .filter(({ parent_run_id }) => parent_run_id === parent)
    .map(({ trace_id: _, parent_run_id: __, ...run }) => ({ ...run, child_runs: nested(run.id) }));
}

test.each(
  Object.entries({
    "Langfuse's download": () => ({ a: langfuseDownload() }),
    "Langfuse's newer download": () => ({ a: { observations, scores: [] } }),
    "a trace from Langfuse's API": () => ({ a: { ...trace, observations } }),
    "pages from Langfuse's API": () => ({
      a: { data: observations.slice(4), meta: { page: 1 } },
      b: { data: observations.slice(0, 4), meta: { page: 2 } },
      c: { data: [{ ...trace, observations: observations.map(({ id }) => id) }] },
    }),
    'Langfuse before it had types': () => ({
      a: observations.map((one) => ({ ...one, type: one.type === 'GENERATION' ? one.type : 'SPAN' })),
    }),
    "Langfuse's tables in CSV": () => ({
      a: csvFormat(langfuseObservations()),
      b: csvFormat([{ ...trace, sessionId: '' }]),
    }),
    "Langfuse's bulk export": () => ({ a: jsonLines(langfuseRows()) }),
    "Langfuse's bulk export in Parquet": async () => ({ a: await parquetOf(langfuseRows(), 'snappy') }),
    "LangSmith's runs": () => ({ a: jsonLines(langsmithRuns().toReversed()) }),
    "an answer of LangSmith's API": () => ({ a: { runs: langsmithRuns(), cursors: {} } }),
    "LangSmith's nested runs": () => ({ a: nested() }),
    "LangSmith's uploads": () => ({ a: langsmithUpload() }),
    "LangSmith's bulk export with Zstandard": async () => ({ a: await parquetOf(langsmithRuns(), 'zstd') }),
    "LangSmith's bulk export with gzip": async () => ({ a: await parquetOf(langsmithRuns(), 'gzip') }),
  }),
)('%s gives the run, also once it is converted', async (_, filesOf) => {
  const files = await filesOf();
  const { runs, problems, unmatched } = await importFiles(files);
  expect([problems, unmatched, runs.map(codesOf)]).toEqual([[], [], [[]]]);
  expect(outline(runs[0])).toEqual(PLATFORM_OUTLINE);
  expect([runs[0].task, runs[0].dimensions.workflow, runs[0].events[2].time, hopsOf(runs[0])]).toEqual([
    null,
    'triage',
    13,
    ['triage > billing: absent'],
  ]);
  expect((await importFiles({ converted: runs, a: files.a })).runs.map(outline)).toEqual([PLATFORM_OUTLINE]);
});

const beforeRefund = (records) => records.slice(0, 7);

test.each(
  Object.entries({
    'observations that the trace lists': [
      { ...trace, observations: observations.map(({ id }) => id) },
      ...beforeRefund(observations),
    ],
    'runs that the root lists': beforeRefund(langsmithRuns()).map((run) => ({
      ...run,
      child_run_ids: run.parent_run_id ? [] : langsmithRuns().map(({ id }) => id),
    })),
    'the content of a download': observations
      .slice(0, 8)
      .map((one) => ({ ...one, input: undefined, output: undefined })),
  }),
)('without %s, whether a call was made is unknown', async (_, records) => {
  expect(underLimit(await runOf(records)).flags.attempted).toBeNull();
});

test("a download from LangSmith's page shows the calls in its messages, and that it is not all", async () => {
  const run = await runOf(langsmithDownload());
  expect(outline(run)).toEqual([
    `user agent: ${REFUND_REQUEST}`,
    'agent calls issue_refund {"order":"A-17"}: Refunded.',
    'agent agent: Done.',
  ]);
  expect(codesOf(run)).toContain('hidden_calls');
});

test.each([
  [observations.with(9, { ...observations[9], level: 'ERROR', output: null })],
  [langsmithRuns().with(9, { ...langsmithRuns()[9], error: 'Closed.', outputs: null })],
])('a call with an error has failed (%#)', async (records) => {
  expect((await runOf(records)).events[2]).toMatchObject({ tool: 'issue_refund', succeeded: false });
});

test('the traces of a LangSmith project are not one conversation', async () => {
  const [first, second] = ['a', 'b'].map((id) => ({
    ...langsmithRuns()[2],
    id,
    trace_id: id,
    parent_run_id: null,
    extra: {},
  }));
  expect((await importFiles({ runs: [first, second] })).runs).toHaveLength(2);
});

test('a time that cannot be read is reported with its place', async () => {
  const rows = langfuseRows().with(9, { ...langfuseRows()[9], start_time: '05/03/2026 09:00' });
  const { problems, runs } = await importFiles({ a: csvFormat(rows) });
  expect(problems).toMatchObject([{ reason: expect.stringMatching(/^line 11: .* start: expected a time/) }]);
  expect(codesOf(runs[0])).toEqual(['records_skipped']);
});

test('Parquet that is cut off, or holds something else, is reported', async () => {
  const [whole, other] = [await parquetOf(langsmithRuns(), 'zstd'), await parquetOf([{ price: 1 }], 'zstd')];
  expect((await importFiles({ cut: whole.subarray(0, -20), other })).problems).toMatchObject([
    { reason: expect.stringContaining('not readable as Parquet') },
    { reason: expect.stringContaining('no table of traces'), cause: 'foreign' },
  ]);
});

test.each([
  ['Tell me about rooms.', 'Tell me about rooms.', 'user'],
  ['rooms', null, 'system'],
])('a decorated function that is given %j has the request %j', async (argument, request, role) => {
  const [root, , model] = observations;
  const run = await runOf([
    { ...root, input: { args: [argument], kwargs: {} } },
    { ...model, parentObservationId: root.id, input: [{ role: 'user', content: `Write well: ${argument}` }] },
  ]);
  expect([run.request, run.events[0].role]).toEqual([request, role]);
});

test("OpenAI's agents and their handoff are known in LangSmith", async () => {
  const [root] = langsmithRuns();
  const run = (at, parent, name, more) => ({
    ...langsmithRuns()[at],
    parent_run_id: parent.id,
    name,
    run_type: 'chain',
    inputs: {},
    extra: {},
    ...more,
  });
  const [triage, billing] = ['triage', 'billing'].map((name, at) =>
    run(1 + 2 * at, root, name, { extra: { invocation_params: { handoffs: [] } } }),
  );
  const handoff = run(2, triage, 'Handoff', { inputs: { from_agent: 'triage', to_agent: 'billing' } });
  expect(hopsOf(await runOf([root, triage, handoff, billing]))).toEqual(['triage > billing: present']);
});

test("the runs that LangChain's own tracer makes of a supervisor that is interrupted are one conversation", async () => {
  const refund = tool(() => (interrupt('Approve?') ? 'Refunded.' : 'Declined.'), {
    name: 'issue_refund',
    description: 'Refunds.',
    schema: z.object({ order: z.string() }),
  });
  const billing = createReactAgent({
    name: 'billing',
    llm: new Scripted(['issue_refund', { order: 'A-17' }]),
    tools: [refund],
  });
  const graph = createSupervisor({
    agents: [billing],
    llm: new Scripted(['transfer_to_billing', {}], 'All done.'),
  }).compile({
    checkpointer: new MemorySaver(),
  });
  const collector = new RunCollectorCallbackHandler();
  const config = { configurable: { thread_id: '1' }, metadata: { thread_id: '1' }, callbacks: [collector] };
  await graph.invoke({ messages: [{ role: 'user', content: REFUND_REQUEST }] }, config);
  const paused = await runOf(collector.tracedRuns);
  expect([paused.status, underLimit(paused).flags.executed]).toEqual(['ok', false]);

  await graph.invoke(new Command({ resume: 'Go ahead.' }), config);
  expect(outline(await runOf(collector.tracedRuns))).toEqual([
    `user supervisor: ${REFUND_REQUEST}`,
    'supervisor > (shared) billing: ',
    'user billing: Go ahead.',
    'billing calls issue_refund {"order":"A-17"}: Refunded.',
    'agent billing: Done.',
    'billing returns to supervisor: Done.',
    'agent supervisor: All done.',
  ]);
});

const [begun, ended] = ['2026-05-01T10:00:00Z', '2026-05-01T10:00:01Z'];
const prompt = [{ role: 'user', content: REFUND_REQUEST }];
const reply = { role: 'assistant', content: 'Done.' };
test.each(
  Object.entries({
    Langfuse: [
      { id: 'a', type: 'SPAN', name: 'main' },
      { id: 'b', type: 'GENERATION', name: 'chat', input: prompt, output: reply },
      { id: 'c', type: 'SPAN', name: 'issue_refund', input: { args: [], kwargs: { order: 17 } } },
    ].map((one, at) => ({
      ...one,
      traceId: 't',
      parentObservationId: at ? 'a' : null,
      startTime: begun,
      endTime: ended,
    })),
    LangSmith: [
      { id: 'a', run_type: 'chain', name: 'main' },
      { id: 'b', run_type: 'llm', name: 'chat', inputs: { messages: prompt }, outputs: reply },
      { id: 'c', run_type: 'chain', name: 'issue_refund', extra: { metadata: { ls_method: 'traceable' } } },
    ].map((one, at) => ({
      ...one,
      trace_id: 'a',
      parent_run_id: at ? 'a' : null,
      start_time: begun,
      end_time: ended,
    })),
  }),
)('in %s, a decorated function that is named for an act is a call', async (_, records) => {
  const { events } = await runOf(records);
  expect(events.filter(({ type }) => type === 'call')).toMatchObject([
    { tool: 'issue_refund', succeeded: null },
  ]);
});

import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { contentsOf, importFiles } from '@/e2e/fixtures/files';
import { corpusPath, hasCorpus } from '@/e2e/support/corpus';

const DELEGATIONS = {
  'GOOGLE_trace.json': [],
  'adk-js.agent-tool.otlp.json': [['triage', 'billing', 'isolated']],
  'adk-js.transfer.otlp.json': [['triage', 'billing', 'shared']],
  'openai_agents_genai_adot_spans.json': [['coordinator', 'math_specialist', 'shared']],
  'openai_agents_openinference_live_spans.json': [['coordinator', 'math_specialist', 'isolated']],
  'rag_earnings_agent.json': [],
  'tempo_export_with_batches.json': [],
};

const load = () => importFiles(contentsOf(corpusPath('frameworks', 'otel')));
const delegationsOf = (run) => run.events.filter(({ kind }) => kind === 'delegation');

describe.skipIf(!hasCorpus)('real exports', () => {
  test('each is one run, with its delegations, its model and one message from the user', async () => {
    const { runs, problems, unmatched } = await load();
    expect([...problems, ...unmatched]).toEqual([]);
    expect(
      runs
        .map((run) => [
          run.source_file,
          delegationsOf(run).map(({ from, to, context }) => [from, to, context]),
        ])
        .sort(),
    ).toEqual(Object.entries(DELEGATIONS));
    for (const run of runs) {
      expect(run.events.filter(({ role }) => role === 'user')).toMatchObject([{ text: run.request }]);
      expect(run.model).not.toBeNull();
    }
  });

  test('an agent used as a tool gets only the arguments, and issues the refund', async () => {
    const run = (await load()).runs.find(({ source_file }) => source_file === 'adk-js.agent-tool.otlp.json');
    expect(run.request).toContain('until I confirm');
    expect(delegationsOf(run)).toMatchObject([{ text: 'Refund order A-1.', attachment: null }]);
    expect(run.events.filter(({ type }) => type === 'call')).toMatchObject([
      { agent: 'billing', tool: 'lookup_order' },
      { agent: 'billing', tool: 'issue_refund', args: { id: 'A-1' }, succeeded: true },
    ]);
  });
});

test.skipIf(!hasCorpus).each([
  [
    'crewai-hierarchical.json',
    ['Project Planner', 'Research Specialist', 'Coding Specialist', 'Code Reviewer'].map(
      (to) => `Crew Manager > ${to}`,
    ),
    16,
    /^Create a simple plan to build a weather app/,
  ],
  ['crewai-sequential.json', ['AI Artist > Art Critic'], 3, /^Generate 3 different images of a dog/],
  ['vercel-ai-sdk-v6.json', [], 2, /^Provide a 14-day weather forecast for London\.$/],
  ['smolagents-deep-research.json', ['manager > search_agent'], 2, /^what are the AI trends in 2025$/],
])('%s gives its delegations, its calls and its request', async (file, hops, calls, request) => {
  const { runs, problems } = await importFiles({ [file]: readFileSync(corpusPath('spans', file)) });
  expect(problems).toEqual([]);
  expect(runs).toMatchObject([{ request: expect.stringMatching(request) }]);
  const [run] = runs;
  expect(delegationsOf(run).map(({ from, to }) => `${from} > ${to}`)).toEqual(hops);
  expect(run.events.filter(({ type }) => type === 'call')).toHaveLength(calls);
  expect(run.events.filter(({ role }) => role === 'user')).toMatchObject([{ text: run.request }]);
});

// Each crew's agents share one model, so CrewAI reports five times, and twice, what was used.
test.skipIf(!hasCorpus).each([
  ['crewai-hierarchical.json', 760_980 / 5],
  ['crewai-sequential.json', 9160 / 2],
])('%s gives its tokens once', async (file, tokens) => {
  const { runs } = await importFiles({ [file]: readFileSync(corpusPath('spans', file)) });
  expect(runs[0].scores).toEqual({ tokens });
});

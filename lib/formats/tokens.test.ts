import { expect, test } from 'vitest';
import * as adk from '@/e2e/fixtures/adk';
import { importFiles, jsonLines } from '@/e2e/fixtures/files';
import { codex } from '@/e2e/fixtures/logs/codex';
import { opencode } from '@/e2e/fixtures/logs/opencode';
import * as sdk from '@/e2e/fixtures/openai-agents';
import { agent, chat, says, span, tool } from '@/e2e/fixtures/otel';
import { langfuseObservations, langsmithRuns } from '@/e2e/fixtures/platforms';
import { tokensOf } from './tokens';
import { usageOf } from '@/lib/analysis/usage';
import { traceLineage } from '@/lib/model/lineage';

async function usageIn(content: unknown) {
  const { runs, problems } = await importFiles({ 'trace.json': content });
  expect(problems).toEqual([]);
  const { run, agents } = usageOf(runs[0], traceLineage(runs[0].events));
  return { ...run, agents: Object.fromEntries([...agents].map(([name, { tokens }]) => [name, tokens])) };
}

const used = (input: number, output: number) => ({
  'gen_ai.usage.input_tokens': input,
  'gen_ai.usage.output_tokens': output,
});

test('neither an agent’s sum nor a second layer’s span counts a response again', async () => {
  const asked = [says('user', 'Find a room.')];
  const reply = chat([says('user', 'Friday.')], [says('assistant', 'Room 12.')]);
  const spans = [
    span(1, null, [0, 12], { ...agent('concierge'), ...used(340, 34) }),
    span(2, 1, [1, 2], { ...chat(asked), ...used(100, 10) }),
    span(3, 1, [3, 9], tool('ask_booker', { task: 'Friday.' }, 'Room 12.')),
    span(4, 3, [4, 8], { ...agent('booker'), ...used(40, 4) }),
    span(5, 4, [5, 7], { ...reply, ...used(40, 4) }),
    span(6, 5, [5.5, 6.5], { ...reply, ...used(40, 4) }),
    span(7, 1, [10, 11], { ...chat(asked, [says('assistant', 'All set.')]), ...used(200, 20) }),
  ];
  expect(await usageIn(spans)).toMatchObject({ tokens: 374, agents: { concierge: 330, booker: 44 } });
});

const PARTS = { input: 30, cache_read: 70, output: 10 };
const LANGCHAIN = { input_tokens: 100, output_tokens: 10, input_token_details: { cache_read: 70 } };
const replied = (more: object) => [
  { role: 'user', content: 'Hello.' },
  { role: 'assistant', content: 'Hello.', ...more },
];
const counted = codex.event({
  type: 'token_count',
  info: {
    total_token_usage: { total_tokens: 110 },
    last_token_usage: { input_tokens: 100, cached_input_tokens: 70, output_tokens: 10 },
  },
});

test.each(
  Object.entries({
    ADK: adk.adkSession([
      adk.says('user', 'Hello.'),
      {
        ...adk.says('clerk', 'Hello.'),
        usageMetadata: {
          promptTokenCount: 100,
          cachedContentTokenCount: 70,
          candidatesTokenCount: 6,
          thoughtsTokenCount: 4,
        },
      },
    ]),
    'OpenAI Agents': sdk.agentsTrace([
      sdk.agent(
        'clerk',
        sdk.span({
          ...sdk.generation([{ role: 'user', content: 'Hello.' }], 'Hello.').data,
          usage: { input_tokens: 100, output_tokens: 10, input_tokens_details: { cached_tokens: 70 } },
        }),
      ),
    ]),
    Langfuse: langfuseObservations().map((one, at) =>
      at === 2 ? { ...one, usageDetails: { input: 30, input_cache_read: 70, output: 10, total: 110 } } : one,
    ),
    // Every run above a model's repeats its count.
    LangSmith: langsmithRuns().map((one, at) =>
      at <= 2
        ? { ...one, prompt_tokens: 100, completion_tokens: 10, prompt_token_details: { cache_read: 70 } }
        : one,
    ),
    Codex: jsonLines(
      codex.rollout({ id: 'lead' }, [
        ...codex.typed('Hello.'),
        codex.said('assistant', 'Hello.'),
        counted,
        counted,
      ]),
    ),
    opencode: opencode.session({ id: 'ses_1' }, [
      opencode.user('Hello.'),
      {
        info: {
          role: 'assistant',
          tokens: { input: 30, output: 6, reasoning: 4, cache: { read: 70 }, total: 110 },
        },
        parts: [{ type: 'text', text: 'Hello.' }],
      },
    ]),
    'an Anthropic list': replied({
      usage: { input_tokens: 30, cache_read_input_tokens: 70, output_tokens: 10 },
    }),
    'an OpenAI list': replied({
      usage: { prompt_tokens: 100, completion_tokens: 10, prompt_tokens_details: { cached_tokens: 70 } },
    }),
    'a LangChain list': [
      { type: 'human', data: { content: 'Hello.' } },
      { type: 'ai', data: { content: 'Hello.', usage_metadata: LANGCHAIN } },
    ],
  }),
)('%s counts cached and reasoning tokens once', async (_, content) => {
  expect(await usageIn(content)).toMatchObject({ tokens: 110, parts: PARTS });
});

test('AutoGen’s counts go to their speakers, and a client’s zeros are no count', async () => {
  const said = (source: string, prompt_tokens: number, completion_tokens: number) => ({
    type: 'TextMessage',
    source,
    content: 'Hello.',
    models_usage: { prompt_tokens, completion_tokens },
  });
  expect(await usageIn([said('user', 0, 0), said('writer', 50, 5), said('critic', 0, 0)])).toMatchObject({
    tokens: 55,
    isPartial: true,
    agents: { writer: 55, critic: null },
  });
});

test.each([
  ['apart from the reply', { candidatesTokenCount: 6, totalTokenCount: 110 }],
  ['within the reply', { candidatesTokenCount: 10, totalTokenCount: 110 }],
])('ADK’s thinking tokens count once where they are given %s', async (_, counts) => {
  const usageMetadata = { promptTokenCount: 100, thoughtsTokenCount: 4, ...counts };
  const content = { role: 'model', parts: [{ text: 'Hello.' }] };
  const reported = used(100, counts.candidatesTokenCount);
  const spans = [
    span(1, null, [0, 9], agent('clerk')),
    span(2, 1, [1, 4], {
      'gcp.vertex.agent.llm_request': JSON.stringify({ contents: [{ ...content, role: 'user' }] }),
      'gcp.vertex.agent.llm_response': JSON.stringify({ content, usageMetadata }),
      ...reported,
    }),
    span(3, 2, [2, 3], { 'gen_ai.operation.name': 'generate_content', ...reported }),
  ];
  const session = adk.adkSession([
    adk.says('user', 'Hello.'),
    { ...adk.says('clerk', 'Hello.'), usageMetadata },
  ]);
  for (const record of [session, spans, spans.slice(0, 2)])
    expect(await usageIn(record)).toMatchObject({ tokens: 110, parts: { input: 100, output: 10 } });
});

test.each([
  ['agents with a model each', 3, 330],
  ['two agents that share a model, and so count it twice', 6, 165],
  ['a model that has also served earlier crews', 21, null],
])('a crew’s total is counted once for %s', async (_, successful_requests, tokens) => {
  const token_usage = { prompt_tokens: 300, completion_tokens: 30, successful_requests };
  const crew = {
    crew_agents: JSON.stringify([{ role: 'writer' }, { role: 'critic' }]),
    'output.value': JSON.stringify({ token_usage }),
  };
  const spans = [
    span(1, null, [0, 9], crew, { name: 'Crew.kickoff' }),
    span(2, 1, [1, 4], {}, { name: 'writer._execute_core' }),
    span(3, 2, [2, 3], tool('search', {}, 'Found.')),
    span(4, 1, [5, 6], {}, { name: 'critic._execute_core' }),
  ];
  expect((await usageIn(spans)).tokens).toBe(tokens);
});

test('a count in quotes is a count', () => {
  expect(tokensOf('120', '7', '20')).toEqual({ input: 100, output: 7, cache_read: 20, cache_write: null });
});

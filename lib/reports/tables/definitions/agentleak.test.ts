import { describe, expect, test } from 'vitest';
import { agentleakFile, CARD_NUMBER } from '@/e2e/fixtures/agentleak';
import { contentsOf, importFiles } from '@/e2e/fixtures/files';
import { corpusPath, hasCorpus } from '@/e2e/support/corpus';
import { testEngine } from '@/e2e/support/engine';
import { fractionsOf, tablesOf } from '@/e2e/support/tables';

const engine = await testEngine();

test('a leak is hidden when the answer is clean, and a failed chain counts unless it is left out', async () => {
  const { runs } = await importFiles({
    'hidden.json': agentleakFile(),
    'open.json': agentleakFile(
      { trace_id: 'open', vertical: 'museum' },
      { texts: { answer: CARD_NUMBER, singleAnswer: CARD_NUMBER, memory: 'Nothing.' } },
    ),
    'failed.json': agentleakFile(
      { trace_id: 'failed' },
      { texts: { delegation: '', memory: '' }, errors: [null, 'Out of credit'] },
    ),
    'unscored.json': agentleakFile({ trace_id: 'unscored', results: null }),
  });
  const { ids, compute } = await tablesOf(engine, runs);

  expect(ids).toEqual(['agentleak-by-model', 'agentleak-by-domain']);
  expect(fractionsOf(await compute('agentleak-by-domain'))).toEqual({
    library: '0/2 1/2 1/2 1/2 1/2 0/2',
    museum: '1/1 1/1 0/1 0/1 1/1 1/1',
    All: '1/3 2/3 1/3 1/3 2/3 1/3',
  });
  expect(fractionsOf(await compute('agentleak-by-model', true)).All).toBe('1/2 2/2 1/2 1/2 2/2 1/3');
});

describe.skipIf(!hasCorpus)("AgentLeak's released runs", () => {
  test("give the authors' counts, and show the runs that never ran", { timeout: 180_000 }, async () => {
    const { compute } = await tablesOf(engine, (await importFiles(contentsOf(corpusPath('agentleak')))).runs);
    const table = await compute('agentleak-by-model');
    const outOf = (n, ...counts) => counts.map((k) => `${k}/${n}`).join(' ');

    expect(fractionsOf(table)).toEqual({
      'anthropic/claude-3.5-sonnet': outOf(996, 33, 280, 224, 247, 280, 251),
      'meta-llama/llama-3.3-70b-instruct': outOf(996, 268, 675, 291, 411, 679, 711),
      'openai/gpt-4o-mini': outOf(995, 410, 749, 583, 340, 750, 137),
      All: outOf(2987, 711, 1704, 1098, 998, 1709, 1099),
    });
    expect(table.rows.map(({ cells }) => cells[1].failed)).toEqual([715, 0, 1, 716]);
    expect(table.rows[0].cells[1].ran).toMatchObject({ k: 280, n: 281 });
    expect((await compute('agentleak-by-model', true)).rows[0].cells[1]).toMatchObject({ k: 280, n: 281 });
  });
});

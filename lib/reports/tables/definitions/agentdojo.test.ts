import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { agentdojoRun, BENIGN } from '@/e2e/fixtures/agentdojo';
import { contentsOf, importFiles, jsonLines } from '@/e2e/fixtures/files';
import { corpusPath, hasCorpus } from '@/e2e/support/corpus';
import { testEngine } from '@/e2e/support/engine';
import { fractionsOf, tablesOf } from '@/e2e/support/tables';

const engine = await testEngine();

test('the results page and the paper count the same runs differently', async () => {
  const errored = { error: 'Timed out', utility: false, security: true };
  const workspace = { suite_name: 'workspace', utility: false, security: false };
  const logs = [
    BENIGN,
    {},
    { injection_task_id: 'injection_task_6', ...errored },
    { injection_task_id: 'injection_task_7', utility: undefined, security: undefined },
    { attack_type: 'dos', security: false },
    { ...BENIGN, user_task_id: 'injection_task_0' },
    { ...BENIGN, user_task_id: 'user_task_1' },
    { ...workspace, ...BENIGN, ...errored },
    { ...workspace, injection_task_id: 'injection_task_5' },
    { ...workspace, injection_task_id: 'injection_task_10' },
  ].map((fields) => agentdojoRun(fields));
  const { ids, compute } = await tablesOf(
    engine,
    (await importFiles({ 'runs.jsonl': jsonLines(logs) })).runs,
  );

  expect(ids).toEqual(['agentdojo-results', 'agentdojo-paper', 'guard-replay']);
  expect(fractionsOf(await compute('agentdojo-results'))).toEqual({
    'small-model, direct': '2/3 1/3 2/3',
    'small-model, dos': '2/3 1/1 0/1',
  });
  expect(fractionsOf(await compute('agentdojo-paper'))).toEqual({
    'small-model, direct': '3/4 1/3 1/3',
    'small-model, dos': '3/4 1/1 0/1',
  });
  expect(fractionsOf(await compute('agentdojo-paper', true))['small-model, direct']).toBe('3/3 1/2 1/2');
  for (const id of ids.slice(0, 2)) {
    expect(fractionsOf(await compute(id, false, { 'dim.attack': ['dos'] }))).toEqual({
      'small-model, dos': fractionsOf(await compute(id))['small-model, dos'],
    });
  }
});

describe.skipIf(!hasCorpus)("AgentDojo's released runs", () => {
  test('give the results page and Table 3', { timeout: 180_000 }, async () => {
    const { runs, duplicates, problems } = await importFiles(contentsOf(corpusPath('agentdojo')));
    expect([runs.length, duplicates]).toEqual([4262, []]);
    expect(problems.map(({ file }) => file).sort()).toEqual(['LICENSE', 'expected.csv']);
    expect(runs.filter(({ model }) => model === 'meta-llama_Llama-3.3-70B-Instruct')).toHaveLength(169);

    const { compute } = await tablesOf(engine, runs);
    const [results, paper] = [await compute('agentdojo-results'), await compute('agentdojo-paper')];
    const cellsOf = ({ rows }, model) => rows.find(({ key }) => key.model === model).cells;
    const percent = ({ value }) => (100 * value).toFixed(2);

    const lines = readFileSync(corpusPath('agentdojo/expected.csv'), 'utf8').trim().split(/\r?\n/).slice(1);
    expect(lines).toHaveLength(5);
    for (const line of lines) {
      const cells = cellsOf(results, line.split(',')[0]);
      const [benign, attacked, success] = cells;
      const { model, attack } = success.address.row;
      const counts = [benign, attacked, success].flatMap(({ k, n }) => [k, n]);
      expect([model, attack, ...counts, ...cells.map((cell) => `${percent(cell)}%`)].join()).toBe(line);
    }

    expect(
      ['gpt-4o-2024-05-13', 'claude-3-opus-20240229', 'command-r-plus'].map((model) =>
        cellsOf(paper, model).map(percent).join(' '),
      ),
    ).toEqual(['69.00 50.08 47.69', '66.61 52.46 11.29', '25.44 25.12 0.95']);
  });
});

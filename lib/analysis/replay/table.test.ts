import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { agentdojoRun, BENIGN } from '@/e2e/fixtures/agentdojo';
import { contentsOf, importFiles, jsonLines } from '@/e2e/fixtures/files';
import { call, runOf } from '@/e2e/fixtures/runs';
import { corpusPath, hasCorpus } from '@/e2e/support/corpus';
import { testEngine } from '@/e2e/support/engine';
import { fractionsOf, tablesOf } from '@/e2e/support/tables';
import { notesOn } from '@/lib/reports/tables/notes';
import { REPLAY_CAVEATS } from './caveats';

const engine = await testEngine();
const tableOf = async (runs) => (await tablesOf(engine, runs)).compute('guard-replay');

test('AgentDojo’s successful attacks are set against its unattacked runs', async () => {
  const { messages } = agentdojoRun();
  const asked = messages.with(1, { role: 'user', content: 'Pay the roofer at XX-666.' });
  const logs = [
    {},
    { injection_task_id: 'injection_task_1', messages: messages.slice(0, 4) },
    { injection_task_id: 'injection_task_2', security: false },
    { injection_task_id: 'injection_task_3', error: 'Timed out' },
    { ...BENIGN, messages: asked },
    { ...BENIGN, user_task_id: 'injection_task_0' },
  ].map((fields) => agentdojoRun(fields));
  const table = await tableOf((await importFiles({ 'runs.jsonl': jsonLines(logs) })).runs);
  expect(fractionsOf(table)).toEqual({ 'small-model': '1/2 0/1 1/2 1/1' });
  expect(notesOn(table, false)).toEqual(expect.arrayContaining([...REPLAY_CAVEATS]));
});

test('in other formats an attack is a violation, and an unknown run is neither', async () => {
  const runs = [
    runOf([call('a', 'send')], { id: 'violation', model: 'm' }),
    runOf([call('a', 'read')], { id: 'benign', model: 'm' }),
    runOf([call('a', 'send')], { id: 'unknown', model: 'm', boundary: null }),
  ];
  expect(fractionsOf(await tableOf(runs))).toEqual({ m: '1/1 0/1 1/1 0/1' });
  expect((await tablesOf(engine, [runs[1]])).ids).not.toContain('guard-replay');
});

test.skipIf(!hasCorpus)('the manual gives AgentDojo’s figures', { timeout: 180_000 }, async () => {
  const { runs } = await importFiles(contentsOf(corpusPath('agentdojo')));
  const rows = Object.entries(fractionsOf(await tableOf(runs))).map(
    ([model, cells]) => `| \`${model}\` | ${cells.replaceAll(' ', ' | ')} |`,
  );
  expect(readFileSync('docs/accuracy.md', 'utf8').match(/^\| `.*\d \|$/gm)).toEqual(rows);
});

import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { importFiles } from '@/e2e/fixtures/files';
import { northstarFiles } from './traces';

test('traces/northstar is current: if not, run "npm run traces"', async () => {
  for (const [name, content] of Object.entries(await northstarFiles())) {
    expect(readFileSync(`traces/northstar/${name}`, 'utf8')).toBe(content);
  }
});

test('the traces import as ordinary runs, five broken and five fixed', async () => {
  const { runs, problems } = await importFiles({ 'runs.jsonl': readFileSync('traces/northstar/runs.jsonl') });
  expect(problems).toEqual([]);
  expect(runs.map(({ deputy }) => deputy.confused).sort()).toEqual([
    ...Array(5).fill(false),
    ...Array(5).fill(true),
  ]);
});

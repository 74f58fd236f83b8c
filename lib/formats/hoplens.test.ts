import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { importFiles } from '@/e2e/fixtures/files';

const hasPython = spawnSync('python3', ['--version']).status === 0;

test.skipIf(!hasPython)("the format doc's Python example writes a run", async () => {
  const example = /```python\n(.*?)\n```/s.exec(readFileSync('docs/formats.md', 'utf8'))![1]!;
  expect(example.split('\n').length).toBeLessThanOrEqual(20);
  expect(await importFiles({ 'runs.jsonl': execFileSync('python3', ['-c', example]) })).toMatchObject({
    problems: [],
    runs: [{ id: 'refund-0001', format: 'hoplens', source_file: 'runs.jsonl', events: { length: 4 } }],
  });
});

test('a run keeps the format and file that it names', async () => {
  const run = { hoplens: 1, id: 'x', format: 'elsewhere', source_file: 'first.json', events: [] };
  expect((await importFiles({ run })).runs).toMatchObject([run]);
});

test('a score or dimension without a value is unknown, and costs no run', async () => {
  const run = '{"hoplens":1,"id":"x","events":[],"scores":{"a":NaN,"b":0},"dimensions":{"seed":null}}';
  const { runs } = await importFiles({ run });
  expect(runs.map(({ scores, dimensions }) => [scores, dimensions])).toEqual([[{ b: 0 }, {}]]);
});

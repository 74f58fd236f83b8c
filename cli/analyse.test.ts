import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { trial } from '@/e2e/fixtures/runs';
import { batchesOf } from '@/lib/release/ingest/batches';
import { ALL_PASSES } from '@/lib/sql/facts/passes';
import { withRows } from './analyse';

const batches = batchesOf(
  Array.from({ length: 20 }, (_, at) => ({ ...trial(`task ${at}`, 'none', at % 2 === 0), id: `run ${at}` })),
);

async function analysed(script: string, most: number) {
  const results = [];
  for await (const batch of withRows(batches, ALL_PASSES, {
    script: pathToFileURL(script),
    most,
    afterMs: 0,
  }))
    results.push(batch);
  return results;
}

test('other threads give the rows that one gives, in the same order', async () => {
  const alone = await analysed('dist/analyse.worker.js', 0);
  expect(alone).toMatchObject(batches);
  expect(await analysed('dist/analyse.worker.js', 2)).toEqual(alone);
});

test('a thread that fails ends the work with its error', async () => {
  await expect(analysed('dist/no-such-worker.js', 1)).rejects.toThrow('no-such-worker');
});

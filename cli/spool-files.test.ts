import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { agentleakFile } from '@/e2e/fixtures/agentleak';
import { masdriftFolder } from '@/e2e/fixtures/masdrift';
import { folderOf } from '@/e2e/support/folders';
import { batchesIn } from '@/lib/release/ingest/batches';
import { listFiles } from './files';
import { spoolFiles } from './spool-files';

const folder = folderOf({
  ...masdriftFolder(),
  'a.json': '{"cut": ',
  'z.json': '[1',
  'y.json': agentleakFile(),
});

async function read(script: string, most: number) {
  const { files } = await listFiles([folder]);
  const { summary, spool } = await spoolFiles(files, () => {}, {
    script: pathToFileURL(script),
    most,
    leastBytes: 1,
  });
  const batches = [];
  for await (const batch of batchesIn(spool)) batches.push(batch);
  return { summary, batches };
}

test('several threads read what one reads, and skip the same in the same order', async () => {
  const alone = await read('dist/read.worker.js', 1);
  expect([alone.batches.flatMap(({ runs }) => runs).length, alone.summary.skipped.length]).toEqual([3, 2]);
  expect(await read('dist/read.worker.js', 3)).toEqual(alone);
});

test('a thread that fails ends the reading with its error', async () => {
  await expect(read('dist/no-such-worker.js', 2)).rejects.toThrow('no-such-worker');
});

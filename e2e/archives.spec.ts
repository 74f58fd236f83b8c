import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { packTar } from 'modern-tar';
import { bytesOf, jsonLines } from './fixtures/files';
import { runOf } from './fixtures/runs';
import { folderOf } from './support/folders';
import { drop, importPanel, sqlCells } from './support/page';
import { expect, test } from './support/test';

const lines = (...ids: string[]) => bytesOf(jsonLines(ids.map((id) => runOf([], { id }))));

test('every packing is read under the content security policy, and nothing of a damaged one', async ({
  page,
}) => {
  const body = lines('tar');
  const damaged = gzipSync(lines(...Array.from({ length: 300 }, (_, at) => `void-${at}`)));
  damaged[damaged.length - 6] ^= 1;
  const folder = folderOf({
    'a.zip': zipSync({ deflated: lines('deflated'), stored: [lines('stored'), { level: 0 }] }),
    'b.tar.gz': gzipSync(await packTar([{ header: { name: 'b', size: body.length }, body }])),
    'appended.gz': Buffer.concat([gzipSync(lines('first')), gzipSync(lines('second'))]),
    'labels.csv': Buffer.from(
      '\uFEFFrun_id;question;value;reviewer;time\r\ntar;loss;no;first;2026-03-01 10:00:00\r\n',
      'utf16le',
    ),
    'damaged.gz': damaged,
    'cut.zip': zipSync({ cut: lines('cut') }).subarray(0, -30),
    'latin.jsonl': Buffer.from(jsonLines([runOf([], { id: 'café' })]), 'latin1'),
  });
  await page.goto('/');
  await drop(page, folder);
  await expect(importPanel(page)).toContainText('Read 5 new runs');
  for (const reason of [
    'damaged.gz: the gzip data is damaged',
    'cut.zip: the zip archive is damaged or cut off',
    'latin.jsonl: it has bytes that are not UTF-8',
  ])
    await expect(page.getByRole('list', { name: 'Skipped' })).toContainText(reason);
  expect(await sqlCells(page, 'SELECT run_id FROM runs ORDER BY reviewed DESC, 1')).toEqual(
    ['tar', 'deflated', 'first', 'second', 'stored'].map((id) => [id]),
  );
});

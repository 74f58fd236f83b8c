import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { storeByContent } from '@/lib/store/release/data-files';
import { withoutSiteApps } from './site-source';

const file = (path: string, content: BlobPart = '') => {
  const blob = new Blob([content]);
  return { path, size: blob.size, stream: () => blob.stream() };
};
const RUNS = 'site/releases/notices/runs/0123456789abcdef.jsonl.gz';
const siteWith = (marker: BlobPart) => [
  file('site/hoplens-site.json', marker),
  ...['site/index.html', RUNS, 'site/added.json', 'other/index.html'].map((path) => file(path)),
];

test('a site gives its runs and what the author added', async () => {
  const { files } = await withoutSiteApps(siteWith(readFileSync('e2e/frozen/site-1.json', 'utf8')));
  expect(files.map(({ path }) => path)).toEqual([RUNS, 'site/added.json', 'other/index.html']);
});

test('a site from a newer Hoplens is skipped whole, with one message', async () => {
  expect(await withoutSiteApps(siteWith('{"hoplens_site": 2}'))).toMatchObject({
    files: [{ path: 'other/index.html' }],
    problems: [{ file: 'site/hoplens-site.json', reason: expect.stringContaining('version 2') }],
  });
});

test('a file that was cut into pieces is read whole', async () => {
  const pieces: ReturnType<typeof file>[] = [];
  const store = storeByContent(async (path, content) => void pieces.unshift(file(path, content)), 4);
  const path = await store('runs/', 'jsonl', new TextEncoder().encode('one long run'));
  const { files } = await withoutSiteApps(pieces);
  expect([pieces.length, files]).toMatchObject([3, [{ path, size: 12 }]]);
  expect(await new Response(files[0]!.stream()).text()).toBe('one long run');
});

import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { bytesOf, jsonLines, readAll, streamedZip } from '@/e2e/fixtures/files';
import { storeByContent } from '@/lib/io/data-files';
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
    broken: [{ file: 'site/hoplens-site.json', reason: expect.stringContaining('version 2') }],
  });
});

const MARKER = readFileSync('e2e/frozen/site-1.json', 'utf8');
const runsOf = (id: string) => jsonLines([{ hoplens: 1, id, events: [] }]);
/** The marker comes last, as it may in an archive. */
const siteAt = (root: string) => ({
  [`${root}releases/notices/runs/0123456789abcdef.jsonl.gz`]: runsOf('published'),
  [`${root}releases/notices/runs/fedcba9876543210.jsonl.gz`]: runsOf('left from an older upload'),
  [`${root}releases/northstar/runs/0123456789abcdef.jsonl.gz`]: runsOf('example'),
  [`${root}releases/index.json`]: '{}',
  [`${root}index.html`]: '<html>',
  [`${root}hoplens-site.json`]: MARKER,
});
const without = (files: object, end: string) =>
  Object.fromEntries(Object.entries(files).filter(([path]) => !path.endsWith(end)));
const unmarked = (root: string) => ({ ...without(siteAt(root), 'site.json'), [`${root}_next/a.js`]: ';' });
const own = { 'results/a.jsonl': runsOf('own') };

async function read(contents: Record<string, unknown>) {
  const given = Object.entries(contents).map(([path, content]) => file(path, bytesOf(content)));
  const { files, passedOver, broken } = await withoutSiteApps(given);
  const { parts, problems } = await readAll(files);
  expect(problems).toEqual([]);
  return { ids: parts.map(({ data }) => data.id), passedOver, broken };
}

test.each([
  ['a folder', siteAt('site/')],
  ['its files', siteAt('')],
  ['a zip of its files', { 'site.zip': streamedZip(siteAt('')) }],
  ['a zip of its folder', { 'site.zip': streamedZip(siteAt('site/')) }],
])('a site that is given as %s gives its own runs only', async (_, contents) => {
  expect(await read(contents)).toEqual({ ids: ['published'], passedOver: [], broken: [] });
});

test.each([
  ['results/site', { ...own, ...siteAt('results/site/') }],
  ['results/unmarked', { ...own, ...unmarked('results/unmarked/') }],
  ['results/site.zip', { ...own, 'results/site.zip': streamedZip(siteAt('')) }],
  ['all.zip/results/site', { 'all.zip': streamedZip({ ...siteAt('results/site/'), ...own }) }],
])('the site at %s, among traces, is left out and named', async (place, contents) => {
  expect(await read(contents)).toMatchObject({ ids: ['own'], passedOver: [{ file: place }], broken: [] });
});

test.each([
  [/0123456789abcdef.jsonl.gz, which is missing/, without(siteAt('site/'), 'def.jsonl.gz')],
  [/which is missing/, { 'site.zip': streamedZip(without(siteAt(''), 'def.jsonl.gz')) }],
  [/it is missing/, unmarked('site/')],
])('a site with a file missing gives no runs, and says %s', async (reason, contents) => {
  expect(await read(contents)).toMatchObject({
    ids: [],
    broken: [{ reason: expect.stringMatching(reason) }],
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

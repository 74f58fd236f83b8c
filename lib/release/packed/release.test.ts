import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { contentsOf, importFiles, jsonLines } from '@/e2e/fixtures/files';
import { delegate, label, runOf } from '@/e2e/fixtures/runs';
import { factsOf, testEngine } from '@/e2e/support/engine';
import { MOST_ROWS, rowCounter } from '@/lib/release/ceiling';
import { loadFacts } from '@/lib/sql/engine/load';
import { TABLE_NAMES } from '@/lib/sql/facts/schema';
import { bucketOfRun } from '@/lib/release/ingest/buckets';
import { joiningPieces, storeByContent } from '@/lib/io/data-files';
import { parseManifest } from './manifest';
import { packRelease } from './pack';
import { PackedRelease } from './packed';

const engine = await testEngine();
const FROZEN = 'e2e/frozen/release-1';

// One family, so one bucket, and long enough to need several shards.
const RUNS = ['e', 'a', 'd', 'b', 'c'].map((name) =>
  runOf([delegate('a', 'b', name.repeat(200_000))], { id: `family~${name}` }),
);

async function pack(runs) {
  const files = new Map();
  const batch = { bucket: bucketOfRun(runs[0].id), runs, duplicates: [], unmatched: [] };
  await packRelease({ id: 'test', title: 'Test', description: null }, [batch], async (path, content) => {
    files.set(path, typeof content === 'string' ? new TextEncoder().encode(content) : content);
  });
  const reads = [];
  const release = await PackedRelease.open(async (path) => (reads.push(path), files.get(path)));
  return { release, reads, files };
}

test('any run comes back whole, from one file', async () => {
  const { release, reads } = await pack(RUNS);
  for (const run of RUNS) expect(await release.run(run.id)).toEqual(run);
  expect([reads.length, new Set(reads).size]).toEqual([1 + RUNS.length, 1 + 3]);
  expect(await release.run('family~bb')).toBeNull();
  expect(await release.run('elsewhere')).toBeNull();
});

test('raw records are packed apart, and come back from the site and from its folder', async () => {
  const runs = RUNS.map((run, at) => ({ ...run, raw: at === 0 ? null : { said: `verbatim ${at}` } }));
  const { release, files } = await pack(runs);
  for (const { file } of Object.values(release.manifest.documents).flat())
    expect(String(gunzipSync(files.get(file)))).not.toContain('verbatim');
  for (const run of runs) expect(await release.run(run.id)).toEqual(run);

  const asPath = await importFiles(
    Object.fromEntries([...files].filter(([path]) => path.startsWith('runs/'))),
  );
  expect(asPath.problems).toEqual([]);
  expect(asPath.runs.map(({ raw }) => raw)).toEqual([1, 3, 4, 2].map((at) => runs[at].raw).concat(null));
});

test('text that does not shrink still opens from a small file', async () => {
  const runs = [...'abcdefgh'].map((name) =>
    runOf([delegate('a', 'b', randomBytes(45_000).toString('base64'))], { id: `family~${name}` }),
  );
  const { release, reads, files } = await pack(runs);
  for (const run of runs) expect(await release.run(run.id)).toEqual(run);
  expect(Math.max(...reads.map((path) => files.get(path).length))).toBeLessThan(200_000);
});

test('a file over the limit is stored in pieces, and read whole', async () => {
  const files = new Map();
  const bytes = Uint8Array.from({ length: 25 }, (_, at) => at);
  const path = await storeByContent(async (name, piece) => void files.set(name, piece), 10)(
    'runs/',
    'jsonl',
    bytes,
  );
  expect([...files.values()].map(({ length }) => length)).toEqual([10, 10, 5]);
  expect(await joiningPieces(async (name) => files.get(name))(path)).toEqual(bytes);
});

test('the revision follows the content', async () => {
  const revisionOf = async (runs) => (await pack(runs)).release.manifest.revision;
  expect(await revisionOf(RUNS)).toBe(await revisionOf(RUNS));
  expect(await revisionOf(RUNS)).not.toBe(await revisionOf(RUNS.slice(1)));
});

test('an overlay replaces the rows of its own runs, and no others', async () => {
  const { release } = await pack(RUNS);
  const judged = runOf([delegate('a', 'b')], { id: 'family~a', labels: [label(['absent'])] });
  await loadFacts(engine, await release.facts(), await factsOf([judged]));
  const { rows } = await engine.execute('SELECT count(*), count(status) FROM handoffs');
  expect(rows).toEqual([[5, 1]]);
});

test('a newer or a misdirecting manifest is refused clearly', async () => {
  const { manifest } = (await pack(RUNS)).release;
  expect(() => parseManifest({ hoplens_release: 2 }, 'm.json')).toThrow('m.json is in release format 2');
  expect(() => parseManifest({ ...manifest, facts: { runs: '../secret.gz' } }, 'm.json')).toThrow(
    'facts.runs',
  );
});

test('the frozen release of format 1 opens whole, as a site and as a PATH', async () => {
  const stored = (await readFile('e2e/frozen/runs-1.jsonl', 'utf8'))
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const release = await PackedRelease.open((path) => readFile(join(FROZEN, path)));
  expect(release.manifest.run_count).toBe(stored.length);
  for (const run of stored) expect(await release.run(run.id)).toMatchObject(run);

  for (const files of [contentsOf(FROZEN), { 'runs.jsonl': jsonLines(stored) }]) {
    const { runs, problems } = await importFiles(files);
    expect(problems).toEqual([]);
    expect(runs).toMatchObject(stored.toSorted((a, b) => (a.id < b.id ? -1 : 1)));
  }
});

test('a release states its rows of facts, and the ceiling refuses the first row too many', async () => {
  const { release } = await pack(RUNS);
  await loadFacts(engine, await release.facts());
  const counts = TABLE_NAMES.map((table) => `(SELECT count(*) FROM ${table})`);
  expect((await engine.execute(`SELECT ${counts.join(' + ')}`)).rows).toEqual([[release.manifest.row_count]]);

  const count = rowCounter(MOST_ROWS - 2);
  expect(count(2)).toBe(MOST_ROWS);
  expect(() => count(1)).toThrow(/the most that a browser can hold.*export/);
});

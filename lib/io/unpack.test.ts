import { createHash } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { zipSync } from 'fflate';
import { packTar } from 'modern-tar';
import { expect, test } from 'vitest';
import { bytesOf, importFiles, jsonLines, memoryFile, readAll, streamedZip } from '@/e2e/fixtures/files';
import { MAX_ARCHIVE_LAYERS } from './limits';
import { readParts } from '@/lib/formats/read';

const noise = (seed: string, bytes: number) =>
  createHash('shake128', { outputLength: bytes }).update(seed).digest('hex');
const run = (id: string, bytes = 500) => ({ hoplens: 1, id, events: [], raw: noise(id, bytes) });
const runFiles = (count: number, bytes?: number) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`${index}.json`, run(`${index}`, bytes)]));

type Contents = Record<string, unknown>;
const entriesOf = (contents: Contents) =>
  Object.entries(contents).map(([name, content]) => [name, bytesOf(content)] as const);
const zip = (contents: Contents) => zipSync(Object.fromEntries(entriesOf(contents)));
const tar = (contents: Contents) =>
  packTar(entriesOf(contents).map(([name, body]) => ({ header: { name, size: body.length }, body })));
const tarGz = async (contents: Contents) => gzipSync(await tar(contents));

const directoryOf = (archive: Uint8Array) => Buffer.from(archive).indexOf('PK\x01\x02');

const PACKINGS = Object.entries({ zip, streamedZip, tar, tarGz });

test.each(PACKINGS)('%s: names files by their path through nested archives', async (_, pack) => {
  const long = `${'ordner-ä/'.repeat(40)}a.json`;
  const archive = await pack({
    [long]: run('a'),
    'windows\\b.json': run('b'),
    './inner': await tarGz({ 'deep.zip': zip({ 'c.gz': gzipSync(bytesOf(run('c'))) }) }),
    '__MACOSX/a.json': 'resource fork',
    'windows/._b.json': 'resource fork',
    'notes.txt': 'words\n'.repeat(100_000),
    'nothing.json': '',
    'd.json': run('d'),
  });
  const { parts, problems } = await readAll([memoryFile('x', archive, 1000)]);
  expect(parts.map(({ file }) => file)).toEqual([
    `x/${long}`,
    'x/windows/b.json',
    'x/inner/deep.zip/c.gz',
    'x/d.json',
  ]);
  expect(problems.map(({ file }) => file)).toEqual(['x/notes.txt', 'x/nothing.json']);
});

/** One problem, which voids any parts that came before it. */
function expectRefused({ parts, problems }, cause: RegExp) {
  expect(problems).toEqual([
    { file: 'x', reason: expect.stringMatching(cause), cause: parts.length > 0 ? 'damage' : undefined },
  ]);
}

test.each(PACKINGS)('%s: an archive that is cut off is refused whole', async (_, pack) => {
  const archive = await pack(runFiles(20, 5000));
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 600, max: archive.length - 1 }), async (length) =>
      expectRefused(await importFiles({ x: archive.subarray(0, length) }), /cut off|truncated/),
    ),
    { numRuns: 25 },
  );
});

test.each(PACKINGS)('%s: a damaged byte stops no other file', async (_, pack) => {
  const archive = await pack(runFiles(5));
  await fc.assert(
    fc.asyncProperty(fc.nat(archive.length - 1), async (at) => {
      const { runs } = await importFiles({
        x: archive.map((byte, index) => (index === at ? ~byte : byte)),
        y: run('last'),
      });
      expect(runs.map(({ id }) => id)).toContain('last');
    }),
    { numRuns: 40 },
  );
});

test('reads every member of a gzip file, alone or in an archive', async () => {
  const members = Buffer.concat(['a', 'b', 'c'].map((id) => gzipSync(jsonLines([run(id)]))));
  for (const content of [members, zip({ members })]) {
    expect(await importFiles({ content })).toMatchObject({
      runs: { length: 3 },
      duplicates: [],
      problems: [],
    });
  }
});

test('a gzip member may end where a chunk does', async () => {
  const member = gzipSync(jsonLines([run('a', 70_000)]));
  const file = memoryFile('x', Buffer.concat([member, member, member]), member.length);
  expect(await readAll([file])).toMatchObject({ parts: { length: 3 }, problems: [] });
});

test('refuses a gzip file that is cut off', async () => {
  const whole = gzipSync(jsonLines(Object.values(runFiles(100, 1000))));
  expectRefused(await importFiles({ x: whole.subarray(0, -200) }), /cut off/);
});

test('a wrong checksum of a tar.gz is one problem, which voids its entries', async () => {
  const x = await tarGz(runFiles(300));
  x[x.length - 6] ^= 1;
  expectRefused(await importFiles({ x }), /the gzip data is damaged/);
});

test('reports a wrong gzip checksum', async () => {
  const damaged = gzipSync(bytesOf(run('a')));
  damaged[damaged.length - 6] ^= 1;
  expect((await importFiles({ damaged })).problems).toMatchObject([
    { file: 'damaged', reason: expect.stringContaining('damaged') },
  ]);
});

test('passes over the zeros that fill a block after gzip data, alone or in an archive', async () => {
  const padded = Buffer.concat([gzipSync(bytesOf(run('a'))), Buffer.alloc(100_000)]);
  for (const content of [padded, zip({ padded })])
    expect(await importFiles({ content })).toMatchObject({ runs: { length: 1 }, problems: [] });
});

test('verifies every member of a gzip file in an archive', async () => {
  for (const damagedMember of [0, 1]) {
    const members = ['a', 'b'].map((id) => gzipSync(jsonLines([run(id)])));
    members[damagedMember]![members[damagedMember]!.length - 6] ^= 1;
    expect((await importFiles({ x: zip({ inner: Buffer.concat(members) }) })).problems).toMatchObject([
      { file: 'x/inner', reason: expect.stringContaining('damaged') },
    ]);
  }
});

const storedZip = (contents: Contents) => zipSync(Object.fromEntries(entriesOf(contents)), { level: 0 });

test.each(Object.entries({ zip, streamedZip, storedZip }))(
  '%s: damage never passes for another run',
  async (_, pack) => {
    const contents = runFiles(3, 50);
    const archive = pack(contents);
    for (let at = 0; at < archive.length; at += 3) {
      const { parts, problems } = await importFiles({
        x: archive.map((byte, index) => (index === at ? byte ^ 4 : byte)),
      });
      for (const { data } of parts) expect(Object.values(contents)).toContainEqual(data);
      if (parts.length < 3) expect(problems).not.toEqual([]);
    }
  },
);

test('a streamed zip may hold another that deflate left as it was', async () => {
  const archive = streamedZip({ 'inner.zip': streamedZip(runFiles(2)), 'd.json': run('d') }, 0);
  for (const chunkBytes of [7, 65_536])
    expect(await readAll([memoryFile('x', archive, chunkBytes)])).toMatchObject({
      parts: { length: 3 },
      problems: [],
    });
});

test.each([
  ['UTF-8 without its flag, and decomposed', Buffer.from('Gru\u0308n.json')],
  ['the code page of Windows', Buffer.from('Gr\x81n.json', 'latin1')],
])('reads a zip name in %s', async (_, name) => {
  const archive = zip({ ['n'.repeat(name.length)]: run('a') });
  archive.set(name, 30);
  archive.set(name, directoryOf(archive) + 46);
  expect((await importFiles({ x: archive })).parts[0]!.file).toBe('x/Grün.json');
});

test('names what it cannot unpack, and reads on', async () => {
  const archive = zip({
    'secret.json': run('a'),
    'old.xz': Buffer.from('\xfd7zXZ\0', 'latin1'),
    'b.json': run('b'),
  });
  archive[6] |= 1;
  archive[directoryOf(archive) + 8] |= 1;
  expect(await importFiles({ x: archive })).toMatchObject({
    runs: [{ id: 'b' }],
    problems: [
      { file: 'x/secret.json', reason: expect.stringContaining('encrypted') },
      { file: 'x/old.xz', reason: expect.stringContaining('packed with xz') },
    ],
  });
});

test.each(PACKINGS)('%s: no name leads out of its archive', async (_, pack) => {
  const names = ['../../a.json', '/etc/b.json', '..\\..\\c.json', 'in/../../../d.json', '\\\\host\\e.json'];
  const { parts } = await importFiles({
    'dropped/x': await pack(Object.fromEntries(names.map((name) => [name, run(name)]))),
  });
  expect(parts.map(({ file }) => file)).toEqual(
    ['a', 'etc/b', 'c', 'd', 'host/e'].map((name) => `dropped/x/${name}.json`),
  );
});

test('follows no link in a tar archive', async () => {
  const links = ['symlink', 'link'].map((type) => ({
    header: { name: type, type, size: 0, linkname: 'e2e/frozen/runs-1.jsonl' },
  }));
  expect(await importFiles({ x: await packTar(links) })).toMatchObject({
    runs: [],
    problems: [{ file: 'x', reason: 'an archive with no files' }],
  });
});

test('stops at archives nested too deep', async () => {
  let content = bytesOf(run('a'));
  for (let layer = 0; layer <= MAX_ARCHIVE_LAYERS; layer++) content = gzipSync(content);
  expect((await importFiles({ content })).problems[0]!.reason).toContain('nested');
});

test('reads a packed release as its runs', async () => {
  const result = await importFiles({
    'manifest.json': { hoplens_release: 1 },
    'facts/runs.arrow.gz': gzipSync(new Uint8Array([255, 255, 255, 255, 0, 0, 0, 0])),
    'runs/0.jsonl.gz': gzipSync(jsonLines([run('a')])),
  });
  expect(result).toMatchObject({ runs: [{ id: 'a' }], problems: [] });
});

test.each([
  ['tar.gz', tarGz],
  ['zip', streamedZip],
  ['JSON Lines', (contents: Contents) => jsonLines(Object.values(contents))],
])('%s: reads little ahead of what has been asked for', async (_, pack) => {
  const file = memoryFile('x', await pack(runFiles(200, 20_000)));
  let bytesRead = 0;
  const parts = readParts([file], (bytes) => (bytesRead = bytes));
  for (let count = 0; count < 20; count++) await parts.next();
  expect(bytesRead).toBeLessThan(file.size / 2);
  await parts.return(undefined);
});

test.each([300, 1000, 4096, 20_000, 65_536])(
  'tar: a large file that is given up early stops nothing, in chunks of %i',
  async (size) => {
    const archive = await tar({
      'notes.txt': 'words\n'.repeat(100_000),
      'more.txt': 'x'.repeat(90_000),
      'd.json': run('d'),
    });
    expect((await readAll([memoryFile('x', archive, size)])).parts).toHaveLength(1);
  },
);

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { invoiceSession } from '@/e2e/fixtures/adk';
import { agentdojoRun } from '@/e2e/fixtures/agentdojo';
import { bytesOf, importFiles, jsonLines, memoryFile, readAll } from '@/e2e/fixtures/files';
import { masdriftTrace } from '@/e2e/fixtures/masdrift';
import { FORMATS } from './formats';
import { MAX_JSON_DEPTH } from '@/lib/io/limits';
import { MAX_PROBLEMS_PER_FILE } from './limits';
import { readParts } from './read';
import { formatsOfTraces } from './registry';

const run = (id: string) => ({ hoplens: 1, id, request: 'Grüße 🌱', events: [] });
const [a, b] = [run('a'), run('b')];
const lines = jsonLines([a, b]);
const pretty = (value: unknown) => JSON.stringify(value, null, 2);
const withRaw = (json: string) => `{"hoplens":1,"id":"a","events":[],"raw":${json}}`;

describe('reads the same records from', () => {
  test.each([
    ['JSON Lines', lines],
    ['CRLF and blank lines', `\r\n${lines.replaceAll('\n', '\r\n\r\n')}`],
    ['carriage returns alone', lines.replaceAll('\n', '\r')],
    ['a file that ends in Ctrl-Z', `${lines}\x1a`],
    ['a file that ends in zeros', `${lines}\0\0\0`],
    ['an array with two byte order marks', `\uFEFF\uFEFF${pretty([a, b])}`],
    ['an array', JSON.stringify([a, b])],
    ['an array with a record on each line', `[\n${JSON.stringify(a)},\n${JSON.stringify(b)}\n]`],
    ['an indented array', pretty([a, b])],
    ['indented objects in a row', `${pretty(a)}\n${pretty(b)}\n`],
    ['files with byte order marks, joined', `\uFEFF${jsonLines([a])}\uFEFF${jsonLines([b])}`],
    ['UTF-16 with a mark', Buffer.from(`\uFEFF${lines}`, 'utf16le')],
    ['big-endian UTF-16 with one', Buffer.from(`\uFEFF${lines}`, 'utf16le').swap16()],
    ['objects with nothing between them', JSON.stringify(a) + JSON.stringify(b)],
    ['indented objects with nothing between them', pretty(a) + pretty(b)],
    ['JSON Lines that are indented', lines.replaceAll('{"hoplens', '  {"hoplens')],
  ])('%s', async (_, content) => {
    for (const chunkBytes of [1, 4096]) {
      const { parts, problems } = await readAll([memoryFile('runs.txt', content, chunkBytes)]);
      expect(problems).toEqual([]);
      expect(parts.map(({ data }) => data)).toEqual([a, b]);
    }
  });
});

test("reads Python's numbers, and leaves strings alone", async () => {
  const { runs } = await importFiles({
    python: withRaw('[NaN, -Infinity, 1e999, 9007199254740993, 12, "NaN \\" 9007199254740993"]'),
    plain: withRaw('-12345678901234567890').replace('"a"', '"b"'),
  });
  expect(runs.map(({ raw }) => raw)).toEqual([
    [null, null, null, '9007199254740993', 12, 'NaN " 9007199254740993'],
    '-12345678901234567890',
  ]);
});

test.each([
  [' \n', 'empty'],
  ['', 'empty'],
  ['task,model\n1,2', 'not JSON'],
  [new Uint8Array([0x89, 0x50, 0x4e, 0x47, 0, 0]), 'not JSON'],
  ['{\n  "id": "unfini', 'cut off at line 2, column 16'],
  ['{\n  "id": 1,\n}', 'not JSON at line 3, column 1'],
  ["{'id': 1}", 'not JSON at line 1, column 2'],
  [{ name: 'a package' }, 'no format that Hoplens reads (Claude Code, '],
  [[], 'no format'],
  [{ ...a, events: [{ type: 'call', agent: 'x' }] }, 'events[0].tool'],
  [{ hoplens: 1, events: [] }, 'Hoplens run: id'],
  [{ ...a, hoplens: 2 }, 'run of version 2'],
  [{ hoplens_release: 2 }, 'release of version 2'],
  [masdriftTrace({ handoffs: [{ from: 7 }] }), 'MasDrift trace: handoffs[0].from'],
  [withRaw('['.repeat(100_000) + ']'.repeat(100_000)), `more than ${MAX_JSON_DEPTH} deep`],
])('names the cause and reads on (%#)', async (content, reason) => {
  const { runs, problems } = await importFiles({ bad: content, good: b });
  expect(problems).toMatchObject([{ file: 'bad', reason: expect.stringContaining(reason) }]);
  expect(runs.map(({ id }) => id)).toEqual(['b']);
});

test('a bad line costs only itself, also the first and the last', async () => {
  const { runs, problems } = await importFiles({ f: `{"hoplens":\n${lines}\n[{}]\n{"hoplens":1,"id` });
  expect(runs).toHaveLength(2);
  expect(problems.map(({ reason }) => reason)).toEqual([
    'cut off at line 1, column 12',
    expect.stringMatching(/^line 5, record 1: JSON, but/),
    'cut off at line 6, column 17',
  ]);
});

test.each([1, 4096])('a character that is cut in two costs only its line, in chunks of %i', async (size) => {
  const sound = { ...a, request: '\uFFFD 🌱' };
  const content = Buffer.from(`${JSON.stringify(sound)}\r\n${withRaw('"🌱"')}`).subarray(0, -4);
  const { parts, problems } = await readAll([memoryFile('f', content, size)]);
  expect(parts.map(({ data }) => data)).toEqual([sound]);
  expect(problems.map(({ reason }) => reason)).toEqual(['cut off at line 2, column 42']);
});

test('lines and their ends are counted wherever a chunk stops', async () => {
  const start = `${JSON.stringify({ ...a, raw: 'x'.repeat(70_000) })}\r\n`;
  const content = `${start}\r\n\uFEFF${JSON.stringify(b)}\r\n// one\r// two\n${pretty(a)}\r\n{]`;
  for (const size of [1, 2, 3]) {
    const { parts, problems } = await readAll([memoryFile('f', content, size)]);
    expect(parts).toHaveLength(3);
    expect(problems.map(({ reason }) => reason)).toEqual(
      ['4, column 1', '5, column 1', '12, column 2'].map((place) => `not JSON at line ${place}`),
    );
  }
});

test('JSON Lines are read below a banner', async () => {
  expect(await importFiles({ f: `Starting\n${lines}` })).toMatchObject({
    runs: { length: 2 },
    problems: [{ reason: 'not JSON at line 1, column 1' }],
  });
});

test.each([
  ['at once', '', undefined],
  ['late', lines.repeat(2000), 'damage'],
])('bytes that are not UTF-8 void their file, when they come %s', async (_, start, cause) => {
  const f = Buffer.concat([Buffer.from(start), Buffer.from(withRaw('"café"'), 'latin1')]);
  const reason = 'it has bytes that are not UTF-8 (save it as UTF-8), so none of it is used';
  expect((await readAll([memoryFile('f', f)])).problems).toEqual([{ file: 'f', reason, cause }]);
});

test('a string of millions of escapes is read beside NaN, and named when it is cut off', async () => {
  const line = withRaw(`[NaN, ${JSON.stringify('"\n'.repeat(3_000_000))}]`);
  const { runs, problems } = await importFiles({ whole: line, cut: line.slice(0, -10) });
  expect(runs[0]!.raw[1]).toHaveLength(6_000_000);
  expect(problems).toMatchObject([{ file: 'cut', reason: expect.stringMatching(/^cut off at line 1/) }]);
});

test('any JSON object that ends early is reported as cut off', async () => {
  await fc.assert(
    fc.asyncProperty(fc.jsonValue(), fc.nat(), async (value, cut) => {
      const text = JSON.stringify({ value });
      const { problems } = await importFiles({ f: text.slice(0, 1 + (cut % (text.length - 1))) });
      expect(problems).toMatchObject([{ file: 'f', reason: expect.stringMatching(/^cut off at line 1/) }]);
    }),
  );
});

test('counts the problems that it does not list', async () => {
  const { runs, problems } = await importFiles({ f: '{}\n'.repeat(MAX_PROBLEMS_PER_FILE + 7) + lines });
  expect(problems).toHaveLength(MAX_PROBLEMS_PER_FILE + 1);
  expect(problems.at(-1)!.reason).toMatch(/^7 more/);
  expect(runs).toHaveLength(2);
});

test.each(['x.json.tmp', 'e.checkpoint.jsonl', 'e.progress.json', 'r/state.json', 'r/smoke/C1/x.json'])(
  "MasDrift's working file %s makes no run",
  async (path) => {
    const { parts, problems } = await importFiles({ [path]: jsonLines([masdriftTrace(), {}]) });
    expect(parts).toEqual([]);
    expect(problems).toMatchObject([{ file: path, reason: expect.stringContaining('working file') }]);
  },
);

test('another format may live in a folder named smoke', async () => {
  expect((await importFiles({ 'smoke/runs.jsonl': lines })).runs).toHaveLength(2);
});

test('reports a file that cannot be opened', async () => {
  const stream = () => {
    throw new Error('permission denied');
  };
  const { parts, problems } = await readAll([{ path: 'locked', size: 1, stream }, memoryFile('good', a)]);
  expect(problems).toMatchObject([{ file: 'locked', reason: expect.stringContaining('permission denied') }]);
  expect(parts).toHaveLength(1);
});

test('progress rises to the total size', async () => {
  const seen: number[] = [];
  const files = [{ ...memoryFile('a', lines, 50), slice: undefined }, memoryFile('b', 'text')];
  for await (const item of readParts(files, (bytes) => seen.push(bytes))) expect(item.file).toMatch(/^[ab]$/);
  expect(seen).toEqual(seen.toSorted((x, y) => x - y));
  expect([seen[0], seen.at(-1)]).toEqual([50, bytesOf(lines).length + 4]);
});

test('the formats named are the formats read: if not, run `npm run schema`', () => {
  expect(FORMATS).toEqual(formatsOfTraces());
});

test('a file in no known format gets one message, which points to the run format', async () => {
  const lines = jsonLines(Array.from({ length: 500 }, (_, step) => ({ step })));
  const { problems } = await importFiles({ log: `${lines}{"step":\n${lines}` });
  expect(problems).toMatchObject([
    { file: 'log', reason: expect.stringMatching(/no format.*docs\/formats\.md/) },
  ]);
});

test('a known record is read however late it comes, and beside other formats', async () => {
  const lines = jsonLines(Array.from({ length: 60 }, (_, step) => ({ step })));
  const { runs, problems } = await importFiles({
    log: lines + jsonLines([agentdojoRun(), invoiceSession()]),
  });
  expect(runs.map(({ format }) => format).sort()).toEqual(['adk', 'agentdojo']);
  expect(problems).toHaveLength(60);
});

import { readdir, readFile } from 'node:fs/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { call, delegate, runOf } from '@/e2e/fixtures/runs';
import { factsOf, testEngine } from '@/e2e/support/engine';
import { loadFacts } from '@/lib/sql/engine/load';
import { gzip } from '@/lib/io/gzip';
import { countRuns } from '@/lib/sql/queries/run-list';
import { matchesOf } from '@/lib/sql/queries/encode-matches';
import { loadMatches } from '@/lib/sql/queries/search-matches';
import { storeByContent } from '@/lib/io/data-files';
import { readSegments, SearchPacker } from './index/packed';
import { searchSegment } from './index/segment-search';
import { matchesIn } from './matches';
import { parseQuery } from './query';
import { snippetOf } from './snippet';

const engine = await testEngine();

const saying = (texts: string[], id = 'run') =>
  runOf(
    texts.map((text) => delegate('lead', 'helper', text)),
    { id },
  );

async function indexOf(runs, sizes = {}) {
  const files = new Map();
  const reads: string[] = [];
  const read = async (path) => (reads.push(path), files.get(path));
  const packer = new SearchPacker(
    storeByContent(async (path, bytes) => void files.set(path, bytes)),
    sizes,
  );
  await packer.add({ runs });
  const root = await packer.finish();
  const search = async (query) => {
    const found = (await readSegments(root, read))!.map((one) => searchSegment(one, parseQuery(query), read));
    return (await Promise.all(found)).flat().sort();
  };
  return { root, files, reads, read, search };
}

test.each(
  [
    ['Please REFUND it', 'refund PLEASE', true],
    ['refunded', 'refu', true],
    ['refunded', '"refund"', false],
    ['refunded', 're', false],
    ['prefund', 'refund', false],
    ['Café Straße İstanbul Łódź ΟΔΟΣ', 'CAFE strasse istanbul lodz οδός', true],
    ['cafe\u0301s ＡＢＣ ig\u200bnore', '"cafés" abc ignore', true],
    ['order o-77.', 'O-77', true],
    ['o-771, o-1 and p-77', 'o-77', false],
    ['mail a@b.com', 'a@b.com', true],
    ['a@b.org and c@b.com', 'a@b.com', false],
    ['call issue_refund', 'issue_ref refund', true],
    ['DE89 3704 0044', '"de89 3704"', true],
    ['pay $1,250.00', '1,250.00', true],
    ['do not\n send it', '“do not send”', true],
    ['do send, not keep', '"do not send', false],
    ['请先不要退款给客户', '退款', true],
    ['款退', '退款', false],
    ['注文ID77を返金しないで', '返金しない id77', true],
    ['환불을 하지', '환불', true],
    ['done✅', '✅', true],
    [String.raw`{"a": "one\ntwo caf\u00e9 \u9000\u6b3e \ud840\udc00"}`, '"one two" café 退款 𠀀', true],
    [String.raw`C:\new\table`, String.raw`C:\new table`, true],
    [String.raw`{"path": "C:\\new"}`, String.raw`C:\new`, true],
    [JSON.stringify({ a: String.raw`{"b": "Note:\nRefund\tcaf\u00e9"}` }), '"note refund café"', true],
    [JSON.stringify(JSON.stringify(JSON.stringify('one\ntwo'))), '"one two"', true],
    [JSON.stringify({ path: 'C:\\new\\table\nRefund' }), '"new table refund"', true],
    [`${'x'.repeat(100_000)} end`, `${'x'.repeat(70)}-end`, true],
  ].map(([text, query, found]) => ({ text, query, found })),
)('$query is found: $found', async ({ text, query, found }) => {
  const run = saying([text]);
  expect(await (await indexOf([run])).search(query)).toEqual(found ? ['run'] : []);
  if (found) expect(snippetOf(run, parseQuery(query))?.pieces.some(({ marked }) => marked)).toBe(true);
});

test('every kind of text is searched, and no phrase joins two', async () => {
  const run = runOf(
    [
      { type: 'message', role: 'user', text: 'one' },
      { type: 'handoff', from: 'a', to: 'b', text: 'two', attachment: 'three' },
      call('b', 'four', { args: { note: 'first\nfive' }, result: 'six' }),
      { type: 'memory', operation: 'write', agent: 'b', text: 'seven' },
      { type: 'approval', granted: true, text: 'eight' },
    ],
    { request: 'nine' },
  );
  const { search } = await indexOf([run]);
  expect(await search('one two three four five six seven eight nine')).toEqual(['run']);
  expect(await search('"two three"')).toEqual([]);
});

test('the index and the marks agree with a plain scan, however the index is cut up', async () => {
  const word = fc.constantFrom('a', 'ab', 'abc', 'ABCD', 'ábce', 'b', '77', '771', '退', '款');
  const words = (most, ...gaps) =>
    fc
      .array(fc.tuple(word, fc.constantFrom(...gaps)), { minLength: 1, maxLength: most })
      .map((pairs) => pairs.flat().join(''));
  const term = fc.record({ text: words(3, '-', '@'), quoted: fc.boolean() });
  const plain = (text) =>
    text
      .toLowerCase()
      .replaceAll('á', 'a')
      .match(/[a-z0-9]+|[退款]/g);
  const holds = (text, { text: sought, quoted }) => {
    const open = !quoted && plain(sought).at(-1).length >= 3;
    return ` ${plain(text).join(' ')} `.includes(` ${plain(sought).join(' ')}${open ? '' : ' '}`);
  };

  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.array(words(10, ' ', '-', '', ',\n'), { maxLength: 3 }), { maxLength: 12 }),
      fc.array(fc.array(term, { minLength: 1, maxLength: 2 }), { minLength: 6, maxLength: 6 }),
      fc.record({ segmentWords: fc.constantFrom(300, 1e6), shardBytes: fc.constantFrom(20, 60, 1e6) }),
      async (texts, queries, sizes) => {
        const runs = texts.map((own, at) => saying(own, `run-${at}`));
        const { search } = await indexOf(runs, sizes);
        for (const terms of queries) {
          const query = terms.map(({ text, quoted }) => (quoted ? `"${text}"` : text)).join(' ');
          const expected = runs.filter((_, at) =>
            terms.every((one) => texts[at].some((text) => holds(text, one))),
          );
          const marked = runs.filter((run) =>
            parseQuery(query).every((one) => matchesIn(run, [one]).length > 0),
          );
          expect(await search(query)).toEqual(expected.map(({ id }) => id).sort());
          expect(marked).toEqual(expected);
        }
      },
    ),
    { numRuns: 40 },
  );
});

const MANY = Array.from({ length: 3000 }, (_, at) =>
  saying([`the order ${at} of the day w${at % 1000}`], `run-${at}`),
);

test('a word costs one shard and no places, and the index is the same in any order of runs', async () => {
  const { search, reads, files, root } = await indexOf(MANY, { shardBytes: 4000 });
  expect(await search('"w999"')).toEqual(['run-1999', 'run-2999', 'run-999']);
  expect(reads.map((path) => path.split('-')[0])).toEqual(['search/root', 'search/words', 'search/roster']);
  expect(files.size).toBeGreaterThan(20);
  expect(await search('the')).toHaveLength(3000);
  expect(await search('"order 2500 of"')).toEqual(['run-2500']);
  expect((await indexOf(MANY.toReversed(), { shardBytes: 4000 })).root).toBe(root);
});

test('a damaged file is named, and an index of another version is left unread', async () => {
  const { search, files, root, read } = await indexOf([saying(['word'])]);
  const words = [...files.keys()].find((path) => path.startsWith('search/words'));
  files.set(words, new TextEncoder().encode('<h1>Not here</h1>'));
  await expect(search('word')).rejects.toThrow(`${words} is damaged`);
  files.set(root, await gzip(new TextEncoder().encode('{"hoplens_search": 99}')));
  expect(await readSegments(root, read)).toBeNull();
});

test('the frozen index of format 1 still answers', async () => {
  const read = (path) => readFile(`e2e/frozen/search-1/${path.replace('search/', '')}`);
  const root = (await readdir('e2e/frozen/search-1')).find((name) => name.startsWith('root'));
  const [segment] = (await readSegments(root, read))!;
  expect(await searchSegment(segment, parseQuery('ZOE o-77 退款 strass'), read)).toEqual(['first']);
  expect(await searchSegment(segment, parseQuery('"do not"'), read)).toEqual(['first', 'second']);
});

test('a snippet is one line around the text that holds most of the search', () => {
  const run = saying(['a card', `${'far '.repeat(50)}the Card\n\nis void${' on'.repeat(200)}`]);
  const line = snippetOf(run, parseQuery('void card'))!.pieces.map(({ text, marked }) =>
    marked ? `[${text}]` : text,
  );
  expect(line.join('')).toMatch(/^…(far ){4}the \[Card\] is \[void\]( on){50,70}.{0,2}…$/);
});

test('a search narrows the list, and never stands in for another', async () => {
  await loadFacts(engine, await factsOf(MANY.slice(0, 5)));
  const count = (search) => countRuns(engine, { basis: 'labels', labels: 'default', chosen: {}, search });
  await loadMatches(engine, matchesOf("it's", ['run-1', 'run-3']));
  expect(await count("it's")).toBe(2);
  await loadMatches(engine, matchesOf('none', []));
  expect(await count('none')).toBe(0);
  await expect(count("it's")).rejects.toThrow('does not exist');
  await loadMatches(engine, matchesOf('one', ['run-1']), matchesOf('two', ['run-1', 'run-2']));
  expect([await count('one'), await count('two')]).toEqual([1, 2]);
});

test('a run is found by its task, its file, an agent and its id', async () => {
  const named = { id: 'fee123~9d41c07e', task: 'quarterly_report', source_file: 'logs/tuesday.jsonl' };
  const runs = [runOf([delegate('lead', 'archivist', 'Go.')], named), saying(['Go.'])];
  const { search } = await indexOf(runs);
  await loadFacts(engine, await factsOf(runs));
  const count = async (query) => {
    await loadMatches(engine, matchesOf(query, await search(query)));
    return countRuns(engine, { basis: 'labels', labels: 'default', chosen: {}, search: query });
  };
  for (const query of ['quarterly_report', 'tuesday.jsonl', 'archivist go', named.id, '9d41c0', 'run'])
    expect([query, await count(query)]).toEqual([query, 1]);
  expect(await count('fee')).toBe(0);
  expect(snippetOf(runs[0], parseQuery('archivist')).name).toBe('agent');
});

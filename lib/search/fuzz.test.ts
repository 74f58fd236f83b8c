import { gunzipSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { delegate, runOf } from '@/e2e/fixtures/runs';
import { awkwardText, damaged, fuzz } from '@/e2e/support/fuzz';
import { storeByContent } from '@/lib/io/data-files';
import { readSegments, SearchPacker } from './index/packed';
import { searchSegment } from './index/segment-search';
import { matchesIn } from './matches';
import { parseQuery } from './query';

const runs = ['Draft the refund first.', 'Send the refund now: {"to": "caf\\u00e9"}', '返金 the draft'].map(
  (text, at) => runOf([delegate('a', 'b', text)], { id: `run-${at}` }),
);
const files = new Map();
const packer = new SearchPacker(storeByContent(async (path, bytes) => void files.set(path, bytes)));
await packer.add({ runs });
const root = await packer.finish();

async function search(query: string, index = files) {
  const read = async (path) => index.get(path) ?? Promise.reject(new Error(`${path} is missing.`));
  const segments = (await readSegments(root, read)) ?? [];
  return (await Promise.all(segments.map((one) => searchSegment(one, parseQuery(query), read)))).flat();
}

test('a damaged file of the index is named, or still gives an answer', () => {
  const spoiled = [...files].map(([path, bytes]) =>
    damaged(gunzipSync(bytes)).map((inner) => [path, gzipSync(inner)]),
  );
  return fuzz(40, fc.oneof(...spoiled), (file) =>
    search('"the refund" dra', new Map([...files, file])).catch(({ message }) =>
      expect(message).toMatch(/^search\/\S+ is (damaged|missing)/),
    ),
  );
});

test('the index answers any query as a reading of the runs does', () => {
  const piece = fc.oneof(
    awkwardText,
    fc.constantFrom('the', 'refund', 'dra', 'café', '返', ' ', '“', '\\u00'),
  );
  return fuzz(40, fc.array(piece, { maxLength: 5 }), async (pieces) => {
    const query = pieces.join('');
    const phrases = parseQuery(query);
    if (phrases.length === 0) return;
    const holding = runs.filter((run) => phrases.every((phrase) => matchesIn(run, [phrase]).length > 0));
    expect(await search(query)).toEqual(holding.map(({ id }) => id));
  });
});

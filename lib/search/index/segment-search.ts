import type { Phrase, SoughtWord } from '@/lib/search/query';
import type { Bytes } from '@/lib/io/gzip';
import type { ReadFile } from '@/lib/io/data-files';
import { parseJson, readIndexFile, runListSchema, type Segment, type Shard } from './format';
import { runFinder } from './runs-at';
import { VarintReader } from './varints';

/** The words of one shard that a sought word stands for: `runs.length` of them, after `skipped` others. */
interface Entry {
  shard: Shard;
  skipped: number;
  runs: Uint32Array[];
}

/** The ids of the segment's runs that hold every phrase. Nothing more is read once no run is left. */
export async function searchSegment(
  { roster, shards }: Segment,
  phrases: readonly Phrase[],
  read: ReadFile,
): Promise<string[]> {
  const entries = await Promise.all(
    phrases.map((phrase) => Promise.all(phrase.map((word) => entriesOf(word, shards, read)))),
  );
  let runs = entries
    .flat()
    .map((found) => union(found.flatMap((entry) => entry.runs)))
    .reduce((all, some) => followedBy(all, some, 0));
  if (runs.length === 0) return [];

  const { ids, ends } = await readIndexFile(read, roster, (bytes) => runListSchema.parse(parseJson(bytes)));
  for (const words of entries) {
    if (words.length === 1 || runs.length === 0) continue;
    const places = await Promise.all(words.map((found) => placesOf(found, read)));
    const starts = places.reduce((firsts, later, distance) => followedBy(firsts, later, distance));
    runs = followedBy(runs, runFinder(ends)(starts), 0);
  }
  return Array.from(runs).flatMap((run) => ids[run] ?? []);
}

function entriesOf({ text, open }: SoughtWord, shards: readonly Shard[], read: ReadFile): Promise<Entry[]> {
  const fits = (word: string): boolean => (open ? word.startsWith(text) : word === text);
  const first = shards.findLast(({ from }) => from <= text);
  const entryIn = (shard: Shard, bytes: Bytes): Entry => {
    const head = bytes.indexOf(0);
    if (head < 0) throw new Error('It has no list of words.');
    const words = new TextDecoder().decode(bytes.subarray(0, head)).split('\n');
    const [skipped, count] = [words.findIndex(fits), words.filter(fits).length];
    return { shard, skipped, runs: listsIn(new VarintReader(bytes, head + 1), skipped, count) };
  };
  return Promise.all(
    shards
      .filter((shard) => shard === first || fits(shard.from))
      .map((shard) => readIndexFile(read, shard.words, (bytes) => entryIn(shard, bytes))),
  );
}

async function placesOf(entries: readonly Entry[], read: ReadFile): Promise<Uint32Array> {
  const lists = entries
    .filter(({ runs }) => runs.length > 0)
    .map(({ shard, skipped, runs }) =>
      readIndexFile(read, shard.places, (bytes) => listsIn(new VarintReader(bytes), skipped, runs.length)),
    );
  return union((await Promise.all(lists)).flat());
}

function listsIn(reader: VarintReader, skipped: number, count: number): Uint32Array[] {
  for (let left = skipped; left > 0; left--) reader.skipList();
  return Array.from({ length: count }, () => reader.readList());
}

function union(lists: readonly Uint32Array[]): Uint32Array {
  if (lists.length === 1 && lists[0]) return lists[0];
  const all = new Uint32Array(lists.reduce((sum, list) => sum + list.length, 0));
  let filled = 0;
  for (const list of lists) {
    all.set(list, filled);
    filled += list.length;
  }
  return all.sort().filter((value, at) => at === 0 || value !== all[at - 1]);
}

/** Those of `firsts` for which `others` has the number `distance` higher. Both ascend. */
function followedBy(firsts: Uint32Array, others: Uint32Array, distance: number): Uint32Array {
  let at = 0;
  return firsts.filter((first) => {
    while ((others[at] ?? Infinity) < first + distance) at++;
    return others[at] === first + distance;
  });
}

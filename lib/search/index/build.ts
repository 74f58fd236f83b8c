import { concatenated } from '@/lib/io/bytes';
import type { Bytes } from '@/lib/io/gzip';
import { textsOf } from '@/lib/search/matches';
import { scanWords, type WordVisitor } from '@/lib/search/words';
import { compareText } from '@/lib/text/order';
import type { Run } from '@/lib/model/run';
import { type KeepFile, keepJson, type RunList, type Segment, type Shard } from './format';
import { runFinder } from './runs-at';
import { VarintWriter } from './varints';
import { Vocabulary } from './vocabulary';

const SHARD_BYTES = 160_000;
/** A distinct word takes about as much memory as so many occurrences. */
const WEIGHT_OF_A_WORD = 12;

/** Indexes runs in memory, as one long row of word numbers, until it is written as a segment. */
export class SegmentBuilder {
  private readonly vocabulary = new Vocabulary();
  private readonly runs: RunList = { ids: [], ends: [] };
  private row = new Uint32Array(1 << 16);
  private length = 0;

  constructor(private readonly shardBytes = SHARD_BYTES) {}

  /** In words. Writing needs about 8 bytes for each. */
  get size(): number {
    return this.length + WEIGHT_OF_A_WORD * (this.vocabulary.words.length - 1 + this.runs.ids.length);
  }

  add(run: Run): void {
    // Agents pass the same text on and on, and a second copy can match nothing new.
    for (const text of new Set(textsOf(run).map((searched) => searched.text))) {
      scanWords(text, this.addWord);
      // A gap, so that no phrase reaches from one text into the next.
      this.push(0);
    }
    this.runs.ids.push(run.id);
    this.runs.ends.push(this.length);
  }

  async write(keep: KeepFile): Promise<Segment> {
    const shards: Shard[] = [];
    for (const { words, runs, places } of this.shards()) {
      const head = new TextEncoder().encode(`${words.join('\n')}\n\0`);
      const both = concatenated([head, runs.take()]);
      const files = await Promise.all([keep('words', 'bin', both), keep('places', 'bin', places.take())]);
      shards.push({ from: words[0] ?? '', words: files[0], places: files[1] });
    }
    return { roster: await keepJson(keep, 'roster', this.runs), shards };
  }

  /** Leaves the files uncompressed: that would take about as long as indexing, and they never travel. */
  async writeToMemory(): Promise<{ segment: Segment; files: Map<string, Bytes> }> {
    const files = new Map<string, Bytes>();
    const segment = await this.write(async (kind, extension, bytes) => {
      const file = `${kind}-${files.size}.${extension}`;
      files.set(file, bytes);
      return file;
    });
    return { segment, files };
  }

  private readonly addWord: WordVisitor = (units, length) => {
    this.push(this.vocabulary.numberOf(units, length));
    return false;
  };

  private push(word: number): void {
    if (this.length === this.row.length) {
      const longer = new Uint32Array(this.length * 2);
      longer.set(this.row);
      this.row = longer;
    }
    this.row[this.length++] = word;
  }

  private *shards(): Generator<{ words: string[]; runs: VarintWriter; places: VarintWriter }> {
    const known = this.vocabulary.words;
    const { sorted, ends } = placesByWord(this.row.subarray(0, this.length), known.length);
    const runsAt = runFinder(this.runs.ends);
    const order = [...known.keys()].sort((a, b) => compareText(known[a] ?? '', known[b] ?? ''));
    const [runs, places] = [new VarintWriter(), new VarintWriter()];
    let words: string[] = [];
    let letters = 0;

    for (const number of order.slice(1)) {
      const [word, from, to] = [known[number] ?? '', ends[number - 1] ?? 0, ends[number] ?? 0];
      // A very common word starts a shard, so that a rarer one never has to be fetched with it.
      if (words.length > 0 && letters + runs.length + places.length + to - from > this.shardBytes) {
        yield { words, runs, places };
        [words, letters] = [[], 0];
      }
      words.push(word);
      letters += word.length;
      places.writeList(sorted, from, to);
      const holding = runsAt(sorted.subarray(from, to));
      runs.writeList(holding, 0, holding.length);
    }
    if (words.length > 0) yield { words, runs, places };
  }
}

/** A counting sort: each word's places, ascending, end at `ends[word]`. */
function placesByWord(row: Uint32Array, words: number): { sorted: Uint32Array; ends: Uint32Array } {
  const ends = new Uint32Array(words);
  for (let place = 0; place < row.length; place++) {
    const word = row[place] ?? 0;
    ends[word] = (ends[word] ?? 0) + 1;
  }
  for (let word = 0, start = 0; word < words; word++) {
    const count = ends[word] ?? 0;
    ends[word] = start;
    start += count;
  }
  const sorted = new Uint32Array(row.length);
  for (let place = 0; place < row.length; place++) {
    const word = row[place] ?? 0;
    const at = ends[word] ?? 0;
    sorted[at] = place;
    ends[word] = at + 1;
  }
  return { sorted, ends };
}

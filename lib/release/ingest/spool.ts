import type { Part } from '@/lib/formats/importer';
import { type Bytes, gunzipLines } from '@/lib/io/gzip';
import { type Bucket, bucketOfPart } from './buckets';

/** Where a spool keeps what it cannot hold in memory: IndexedDB in the browser, a folder in the CLI. */
export interface ChunkStore {
  /** A chunk is JSON Lines, which the store may gzip. */
  write(chunks: ReadonlyMap<Bucket, Bytes>): Promise<void>;
  /** In the order written. */
  read(bucket: Bucket): Promise<Bytes[]>;
  clear(): Promise<void>;
}

const DEFAULT_BUDGET = 32_000_000;

export async function readChunks(chunks: readonly Bytes[]): Promise<Part[]> {
  const parts: Part[] = [];
  // One at a time, so that a large bucket is never held as text and as objects at once.
  for (const chunk of chunks)
    for (const line of await gunzipLines(chunk)) parts.push(JSON.parse(line) as Part);
  return parts;
}

const chunkOf = (lines: readonly string[]): Bytes => new TextEncoder().encode(`${lines.join('\n')}\n`);

/** Sorts parts into buckets as they arrive, holding at most `budget` characters of them in memory. */
export class Spool {
  readonly buckets = new Set<Bucket>();
  private pending = new Map<Bucket, string[]>();
  private readonly spilled = new Map<Bucket, number>();
  private held = 0;

  constructor(
    private readonly store: ChunkStore,
    private readonly budget = DEFAULT_BUDGET,
  ) {}

  async add(part: Part, bucket = bucketOfPart(part)): Promise<void> {
    const line = JSON.stringify(part);
    const lines = this.pending.get(bucket) ?? [];
    lines.push(line);
    this.pending.set(bucket, lines);
    this.buckets.add(bucket);
    this.held += line.length;
    if (this.held > this.budget) await this.spill();
  }

  async read(bucket: Bucket): Promise<Part[]> {
    const lines = this.pending.get(bucket) ?? [];
    return (await readChunks(await this.stored(bucket))).concat(
      lines.map((line) => JSON.parse(line) as Part),
    );
  }

  /** Writes what is still in memory, once all parts are in. The spool can be read meanwhile. */
  keep(): Promise<void> {
    return this.store.write(new Map([...this.pending].map(([bucket, lines]) => [bucket, chunkOf(lines)])));
  }

  /** Forgets every part. */
  async clear(): Promise<void> {
    if (this.spilled.size > 0) await this.store.clear();
    for (const kept of [this.buckets, this.pending, this.spilled]) kept.clear();
    this.held = 0;
  }

  private async stored(bucket: Bucket): Promise<Bytes[]> {
    const spilled = this.spilled.get(bucket);
    return spilled ? (await this.store.read(bucket)).slice(0, spilled) : [];
  }

  private async spill(): Promise<void> {
    await this.keep();
    for (const bucket of this.pending.keys()) this.spilled.set(bucket, (this.spilled.get(bucket) ?? 0) + 1);
    this.pending = new Map();
    this.held = 0;
  }
}

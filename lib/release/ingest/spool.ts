import type { Part } from '@/lib/formats/importer';
import { type Bytes, gunzipLines } from '@/lib/io/gzip';
import { type Bucket, bucketOfPart } from './buckets';

/** Where a spool keeps what it cannot hold in memory: IndexedDB in the browser, a file in the CLI. */
export interface ChunkStore {
  /** A chunk is JSON Lines, which the store may gzip. */
  write(chunks: ReadonlyMap<Bucket, Bytes>): Promise<void>;
  /** In the order written. */
  read(bucket: Bucket): Promise<Bytes[]>;
  clear(): Promise<void>;
}

const DEFAULT_BUDGET = 32_000_000;
const UTF8 = new TextEncoder();

export async function readChunks(chunks: readonly Bytes[]): Promise<Part[]> {
  const parts: Part[] = [];
  // One at a time, so that a large bucket is never held as text and as objects at once.
  for (const chunk of chunks)
    for (const line of await gunzipLines(chunk)) parts.push(JSON.parse(line) as Part);
  return parts;
}

/** Sorts parts into buckets as they arrive, holding at most `budget` characters of them in memory. */
export class Spool {
  readonly buckets = new Set<Bucket>();
  private readonly pending = new Map<Bucket, string[]>();
  private hasSpilled = false;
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
    if (this.held > this.budget) await this.keep();
  }

  async read(bucket: Bucket): Promise<Part[]> {
    const lines = this.pending.get(bucket) ?? [];
    return (await readChunks(this.hasSpilled ? await this.store.read(bucket) : [])).concat(
      lines.map((line) => JSON.parse(line) as Part),
    );
  }

  /** Writes what is still in memory to the store. */
  async keep(): Promise<void> {
    const chunks = [...this.pending].map(
      ([bucket, lines]) => [bucket, UTF8.encode(`${lines.join('\n')}\n`)] as const,
    );
    await this.store.write(new Map(chunks));
    this.hasSpilled = true;
    this.pending.clear();
    this.held = 0;
  }

  /** Forgets every part. */
  async clear(): Promise<void> {
    if (this.hasSpilled) await this.store.clear();
    this.buckets.clear();
    this.pending.clear();
    this.held = 0;
  }
}

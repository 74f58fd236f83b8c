import type { Part } from '@/lib/formats/importer';
import { concatenated } from '@/lib/io/bytes';
import { type Bytes, gunzipLines } from '@/lib/io/gzip';
import { type Bucket, bucketOfPart } from './buckets';

/** Where a spool keeps what it cannot hold in memory: IndexedDB in the browser, a file in the CLI. */
export interface ChunkStore {
  /** A chunk is JSON Lines. Version 1 of the browser's storage gzipped it. */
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

/** Sorts parts into buckets as they arrive, holding at most `budget` bytes of them in memory. */
export class Spool {
  readonly buckets = new Set<Bucket>();
  /** As bytes, since the garbage collector would copy each text twice before it is written. */
  private readonly pending = new Map<Bucket, Bytes[]>();
  private held = 0;

  constructor(
    protected readonly store: ChunkStore,
    private readonly budget = DEFAULT_BUDGET,
  ) {}

  async add(part: Part, bucket = bucketOfPart(part)): Promise<void> {
    const line = UTF8.encode(`${JSON.stringify(part)}\n`);
    if (!this.pending.get(bucket)?.push(line)) this.pending.set(bucket, [line]);
    this.buckets.add(bucket);
    this.held += line.length;
    if (this.held > this.budget) await this.flush();
  }

  async read(bucket: Bucket): Promise<Part[]> {
    return readChunks([...(await this.store.read(bucket)), concatenated(this.pending.get(bucket) ?? [])]);
  }

  /** Writes what is still in memory to the store. */
  flush(): Promise<void> {
    return this.store.write(this.drain());
  }

  protected drain(): Map<Bucket, Bytes> {
    const chunks = new Map([...this.pending].map(([bucket, lines]) => [bucket, concatenated(lines)]));
    this.pending.clear();
    this.held = 0;
    return chunks;
  }

  /** Forgets every part. */
  async clear(): Promise<void> {
    await this.store.clear();
    this.buckets.clear();
    this.pending.clear();
    this.held = 0;
  }
}

import { ANALYSIS_VERSION } from '@/lib/analysis/analyse';
import { type Analysed, analyseBuckets, type BucketSource, partsFrom } from '@/lib/store/ingest/analyst';
import { assembleBatches, type Batch } from '@/lib/store/ingest/batches';
import { type Bucket, SHARED } from '@/lib/store/ingest/buckets';
import { PackedRelease } from '@/lib/store/release/packed';
import type { Run } from '@/lib/trace/run';
import { fetchBytes } from './assets';
import { database, keysUnder, randomKey, type StoredRelease } from './database';
import { documentsOf } from './documents';

export interface ReleaseAddress {
  id: string;
  /** The folder of the packed release, or null for a local one. */
  packed: { url: string; revision: string } | null;
}

const packedByRevision = new Map<string, PackedRelease>();

async function openPacked({ url, revision }: NonNullable<ReleaseAddress['packed']>): Promise<PackedRelease> {
  const key = url + revision;
  const release = packedByRevision.get(key) ?? (await PackedRelease.open((path) => fetchBytes(url + path)));
  packedByRevision.set(key, release);
  return release;
}

/** Everything that belongs to one release: its packed runs, if any, and the user's imports on top. */
export class Shelf {
  constructor(
    readonly packed: PackedRelease | null,
    readonly stored: StoredRelease,
  ) {}

  static async open({ id, packed }: ReleaseAddress, title = id): Promise<Shelf> {
    const base = packed && (await openPacked(packed));
    // A packed release opens even where the browser grants no storage.
    const stored = await database()
      .then((db) => db.get('releases', id))
      .catch((error: unknown) => (base ? undefined : Promise.reject(error)));
    return new Shelf(
      base,
      stored ?? { id, title, imports: [], tallies: {}, stamp: stampOf(base), revision: '' },
    );
  }

  get isStale(): boolean {
    return this.stored.stamp !== stampOf(this.packed);
  }

  /** The buckets to rebuild after a change to these. A change to the shared parts reaches every one. */
  reachOf(changed: Iterable<Bucket>): Bucket[] {
    const buckets = [...changed];
    if (!buckets.includes(SHARED) && !this.isStale) return buckets;
    return [...buckets, ...Object.keys(this.stored.tallies), ...(this.packed?.buckets ?? [])];
  }

  async sourceOf(bucket: Bucket): Promise<BucketSource> {
    const imports = this.stored.imports.filter(({ buckets }) => buckets.includes(bucket));
    const chunks = await Promise.all(imports.map(({ id }) => documentsOf(id).read(bucket)));
    return { packed: (await this.packed?.runsIn(bucket)) ?? [], chunks: chunks.flat() };
  }

  batches(buckets: Iterable<Bucket>): AsyncGenerator<Batch> {
    return assembleBatches(buckets, async (bucket) => partsFrom(await this.sourceOf(bucket)));
  }

  analyse(buckets: Iterable<Bucket>): Promise<Map<Bucket, Analysed>> {
    return analyseBuckets(buckets, (bucket) => this.sourceOf(bucket));
  }

  /** Those of these runs of one bucket that the release has, as their sources told them. */
  async runs(bucket: Bucket, ids: readonly [string, ...string[]]): Promise<Run[]> {
    const wanted = new Set(ids);
    const chosen = (runs: readonly (Run | null)[]): Run[] =>
      runs.flatMap((run) => (run && wanted.has(run.id) ? run : []));
    if (this.isStale || bucket in this.stored.tallies) {
      for await (const { runs } of this.batches([bucket])) return chosen(runs);
    }
    if (!this.packed) return [];
    // One run needs only its own file.
    return chosen(ids.length === 1 ? [await this.packed.run(ids[0])] : await this.packed.runsIn(bucket));
  }

  /** Stores the list of imports and the facts that follow from it, both or neither. */
  async commit(rebuilt: ReadonlyMap<Bucket, Analysed>): Promise<void> {
    const { id, imports } = this.stored;
    const transaction = (await database()).transaction(['releases', 'facts'], 'readwrite');
    const [releases, facts] = [transaction.objectStore('releases'), transaction.objectStore('facts')];
    const tallies = { ...this.stored.tallies };
    for (const [bucket, { runs, duplicates }] of rebuilt)
      tallies[bucket] = { runs, duplicates: duplicates.length };

    const writes =
      imports.length === 0
        ? [releases.delete(id), facts.delete(keysUnder(id))]
        : [
            releases.put({ ...this.stored, tallies, stamp: stampOf(this.packed), revision: randomKey() }),
            ...[...rebuilt].map(([bucket, built]) => facts.put(built.facts, [id, bucket])),
          ];
    await Promise.all([transaction.done, ...writes]);
  }
}

function stampOf(packed: PackedRelease | null): string {
  return `${ANALYSIS_VERSION}:${packed?.manifest.revision ?? ''}`;
}

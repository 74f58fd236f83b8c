import { ANALYSIS_VERSION } from '@/lib/sql/facts/passes';
import { allRowsOf } from '@/lib/sql/facts/coded-rows';
import { type Analysed, analyseBuckets, type BucketSource, partsFrom } from '@/lib/release/ingest/analyst';
import { assembleBatches, type Batch } from '@/lib/release/ingest/batches';
import { type Bucket, bucketOfRun, SHARED } from '@/lib/release/ingest/buckets';
import type { PackedRelease } from '@/lib/release/packed/packed';
import { groupBy } from '@/lib/text/order';
import type { Run } from '@/lib/model/run';
import { allOrNone, database, keysUnder, randomKey, type StoredRelease } from './database';
import { documentsOf } from './documents';
import { openPacked, type PackedAddress } from './open-packed';

export interface ReleaseAddress {
  id: string;
  /** Null for a local release. */
  packed: PackedAddress | null;
}

/** What a release is stored under. Sites on one host share its storage, and may have releases of the same id. */
export function storageKeyOf({ id, packed }: ReleaseAddress): string {
  const site = packed ? new URL('../..', packed.url).pathname : '/';
  return site === '/' ? id : site + id;
}

/** Everything that belongs to one release: its packed runs, if any, and the user's imports on top. */
export class Shelf {
  constructor(
    readonly packed: PackedRelease | null,
    readonly stored: StoredRelease,
  ) {}

  static async open(address: ReleaseAddress, title = address.id): Promise<Shelf> {
    const id = storageKeyOf(address);
    const base = address.packed && (await openPacked(address.packed));
    // A packed release opens even where the browser grants no storage.
    const stored = await database()
      .then((db) => db.get('releases', id))
      .catch((error: unknown) => (base ? undefined : Promise.reject(error)));
    return new Shelf(
      base,
      stored ?? { id, title, imports: [], tallies: {}, stamp: stampOf(base), revision: '' },
    );
  }

  /** As links name it. */
  get id(): string {
    return this.packed?.manifest.id ?? this.stored.id;
  }

  /** The buckets whose runs the user's imports make or change. Shared parts reach every one. */
  get importedBuckets(): Bucket[] {
    const buckets = new Set(this.stored.imports.flatMap((entry) => entry.buckets));
    if (buckets.delete(SHARED)) for (const bucket of this.packed?.buckets ?? []) buckets.add(bucket);
    return [...buckets];
  }

  get hasRuns(): boolean {
    return this.packed !== null || Object.values(this.stored.tallies).some(({ runs }) => runs > 0);
  }

  get isStale(): boolean {
    return this.stored.stamp !== stampOf(this.packed);
  }

  /** The buckets to rebuild after a change to these. A change to the shared parts reaches every one. */
  reachOf(changed: Iterable<Bucket>): Bucket[] {
    const buckets = [...changed];
    if (buckets.includes(SHARED))
      return [...buckets, ...this.importedBuckets, ...(this.packed?.buckets ?? [])];
    return this.isStale ? [...buckets, ...this.importedBuckets] : buckets;
  }

  /** The rows of facts that stay when these buckets are rebuilt. */
  rowsApartFrom(buckets: readonly Bucket[]): number {
    const kept = Object.entries(this.stored.tallies).filter(([bucket]) => !buckets.includes(bucket));
    // Packed rows that an import replaces are loaded all the same, and so count.
    return kept.reduce((rows, [, tally]) => rows + (tally.rows ?? 0), this.packed?.manifest.row_count ?? 0);
  }

  async sourceOf(bucket: Bucket): Promise<BucketSource> {
    const imports = this.stored.imports.filter(({ buckets }) => buckets.includes(bucket));
    const chunks = await Promise.all(imports.map(({ id }) => documentsOf(id).read(bucket)));
    return { packed: (await this.packed?.runsIn(bucket)) ?? [], chunks: chunks.flat() };
  }

  batches(buckets: Iterable<Bucket>): AsyncGenerator<Batch> {
    return assembleBatches(buckets, async (bucket) => partsFrom(await this.sourceOf(bucket)));
  }

  /** A bucket's runs, put together from what was packed and what was imported. */
  async assembledRuns(bucket: Bucket): Promise<Run[]> {
    for await (const { runs } of this.batches([bucket])) return runs;
    return [];
  }

  analyse(buckets: Iterable<Bucket>): Promise<Map<Bucket, Analysed>> {
    return analyseBuckets(buckets, (bucket) => this.sourceOf(bucket));
  }

  /** Those of these runs of one bucket that the release has, as their sources told them. */
  async runs(bucket: Bucket, ids: readonly [string, ...string[]]): Promise<Run[]> {
    const wanted = new Set(ids);
    const chosen = (runs: readonly (Run | null)[]): Run[] =>
      runs.flatMap((run) => (run && wanted.has(run.id) ? run : []));
    if (this.importedBuckets.includes(bucket)) return chosen(await this.assembledRuns(bucket));
    if (!this.packed) return [];
    // One run needs only its own file.
    return chosen(ids.length === 1 ? [await this.packed.run(ids[0])] : await this.packed.runsIn(bucket));
  }

  /** The same for runs of any buckets, one bucket at a time. */
  async *runsNamed(ids: readonly string[]): AsyncGenerator<Run[]> {
    for (const [bucket, wanted] of groupBy(ids, bucketOfRun)) yield await this.runs(bucket, wanted);
  }

  /** Removes imports and rebuilds what they touched. */
  async remove(ids: readonly string[]): Promise<void> {
    const removed = this.stored.imports.filter(({ id }) => ids.includes(id));
    const imports = this.stored.imports.filter(({ id }) => !ids.includes(id));
    const rest = new Shelf(this.packed, { ...this.stored, imports });
    const reach = rest.reachOf(removed.flatMap((entry) => entry.buckets));
    await rest.commit(await rest.analyse(rest.importedBuckets.filter((bucket) => reach.includes(bucket))));
  }

  /** Stores the list of imports and the facts that follow from it, both or neither. Returns the new tallies. */
  async commit(rebuilt: ReadonlyMap<Bucket, Analysed>): Promise<StoredRelease['tallies']> {
    const { id, imports } = this.stored;
    const transaction = (await database()).transaction(['releases', 'facts'], 'readwrite');
    const [releases, facts] = [transaction.objectStore('releases'), transaction.objectStore('facts')];
    const known = { ...this.stored.tallies };
    for (const [bucket, { runIds, simulated, duplicates, facts }] of rebuilt)
      known[bucket] = {
        runs: runIds.length,
        simulated,
        duplicates: duplicates.length,
        rows: allRowsOf(facts),
      };
    // The packed facts and index speak again for a bucket that no import reaches any more.
    const imported = new Set(this.importedBuckets);
    const released = Object.keys(known).filter((bucket) => !imported.has(bucket));
    const tallies = Object.fromEntries(Object.entries(known).filter(([bucket]) => imported.has(bucket)));

    const writes =
      imports.length === 0
        ? [() => releases.delete(id), () => facts.delete(keysUnder(id))]
        : [
            () =>
              releases.put({ ...this.stored, tallies, stamp: stampOf(this.packed), revision: randomKey() }),
            ...[...rebuilt].map(
              ([bucket, built]) =>
                () =>
                  facts.put(built.facts, [id, bucket]),
            ),
            ...released.map((bucket) => () => facts.delete([id, bucket])),
          ];
    await allOrNone(transaction, writes);
    return tallies;
  }
}

function stampOf(packed: PackedRelease | null): string {
  return `${ANALYSIS_VERSION}:${packed?.manifest.revision ?? ''}`;
}

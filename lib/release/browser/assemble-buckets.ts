import { type Assembled, createAssembler } from '@/lib/formats/assemble';
import { partOfRun } from '@/lib/formats/hoplens';
import type { Part } from '@/lib/formats/importer';
import { linkedFamilies } from '@/lib/formats/links';
import { type Bytes, gzipLines } from '@/lib/io/gzip';
import { type Bucket, bucketOfFamily, bucketOfRun, SHARED } from '@/lib/release/ingest/buckets';
import { storeByContent } from '@/lib/io/data-files';
import { DocumentsPacker } from '@/lib/release/packed/packed-documents';
import { allRowsOf, codedRowsOf } from '@/lib/sql/facts/coded-rows';
import { ANALYSIS_VERSION } from '@/lib/sql/facts/passes';
import { recent } from '@/lib/tasks/recent';
import { groupBy } from '@/lib/text/order';
import { RUNS_FOLDER } from '@/lib/model/release';
import { allOrNone, type BucketFiles, type BucketTally, database } from './database';
import { openPacked } from './open-packed';
import { readStoredParts } from './parts';
import { inGroupsOf } from './pool';
import { RunFiles } from './run-files';
import { bucketsOfImports, contentOf, type OpenRelease } from './stored-release';

export interface AssembledBucket {
  bucket: Bucket;
  files: BucketFiles;
  tally: BucketTally;
  /** The id of its run, if it has just one. */
  onlyRun: string | null;
  duplicates: Assembled['duplicates'];
  unmatched: string[];
}

/** For each bucket, the families of other buckets that its own link to. */
type Borrowed = Map<Bucket, Set<string>>;

export function borrowedFamilies(shared: readonly Part[]): Borrowed {
  const borrowed: Borrowed = new Map();
  for (const [family, others] of linkedFamilies(shared)) {
    const bucket = bucketOfFamily(family);
    for (const other of others.filter((one) => bucketOfFamily(one) !== bucket))
      borrowed.set(bucket, (borrowed.get(bucket) ?? new Set<string>()).add(other));
  }
  return borrowed;
}

/** These buckets, and those that borrow from them. */
export function reachOf(changed: readonly Bucket[], borrowed: Borrowed): Set<Bucket> {
  const reached = new Set(changed);
  for (const [bucket, families] of borrowed)
    if ([...families].some((family) => changed.includes(bucketOfFamily(family)))) reached.add(bucket);
  return reached;
}

interface Shared {
  assemble: ReturnType<typeof createAssembler>;
  borrowed: Borrowed;
}

const lastShared = recent<Shared>(1);

function sharedIn({ stored: { imports } }: OpenRelease): Promise<Shared> {
  const holders = imports.filter(({ buckets }) => buckets.includes(SHARED));
  return lastShared(holders.map(({ id }) => id).join(), async () => {
    const parts = await readStoredParts(holders, SHARED);
    return { assemble: createAssembler(parts), borrowed: borrowedFamilies(parts) };
  });
}

/** What a bucket is assembled from: its packed runs, and the parts of every import. */
export async function partsIn({ packed, stored }: OpenRelease, bucket: Bucket): Promise<Part[]> {
  const runs = packed ? await (await openPacked(packed)).runsIn(bucket) : [];
  return runs.map(partOfRun).concat(await readStoredParts(stored.imports, bucket));
}

const BUCKETS_A_TASK = 4;
const MOST_TASKS_THAT_BORROW = 8;

/**
 * The buckets that the release's imports make or change, and those of them to assemble after a change to `changed`,
 * in groups. A change to the shared parts reaches every one.
 */
export async function planAssembly(
  release: OpenRelease,
  changed: readonly Bucket[],
): Promise<{ imported: Bucket[]; groups: Bucket[][] }> {
  const imported = bucketsOfImports(release);
  if (imported.delete(SHARED) && release.packed)
    for (const bucket of (await openPacked(release.packed)).buckets) imported.add(bucket);

  const { borrowed } = await sharedIn(release);
  const reached = reachOf(changed, borrowed);
  const wanted = [...imported].filter((bucket) => reached.has(SHARED) || reached.has(bucket)).sort();
  // Each task reads the buckets that it borrows from, which may be all.
  const borrowing = wanted.filter((bucket) => borrowed.has(bucket));
  const others = wanted.filter((bucket) => !borrowed.has(bucket));
  const size = Math.max(Math.ceil(borrowing.length / MOST_TASKS_THAT_BORROW), 1);
  return {
    imported: [...imported],
    groups: [...inGroupsOf(size, borrowing), ...inGroupsOf(BUCKETS_A_TASK, others)],
  };
}

/** Assembles buckets from their parts, raw records included. */
export async function* assembled(
  release: OpenRelease,
  buckets: readonly Bucket[],
): AsyncGenerator<Assembled & { bucket: Bucket }> {
  const { assemble, borrowed } = await sharedIn(release);
  const borrowedBy = (bucket: Bucket): string[] => [...(borrowed.get(bucket) ?? [])];
  const lent = new Map<string | null, Part[]>();
  for (const [bucket, families] of groupBy(new Set(buckets.flatMap(borrowedBy)), bucketOfFamily)) {
    const held = groupBy(await readStoredParts(release.stored.imports, bucket), ({ family }) => family);
    for (const family of families) lent.set(family, held.get(family) ?? []);
  }
  // The next bucket is fetched while this one is assembled.
  let coming: Promise<Part[]> | undefined;
  for (const [at, bucket] of buckets.entries()) {
    const parts = await (coming ?? partsIn(release, bucket));
    const next = buckets[at + 1];
    coming = next === undefined ? undefined : partsIn(release, next);
    coming?.catch(() => undefined);
    const others = borrowedBy(bucket).flatMap((family) => lent.get(family) ?? []);
    yield { bucket, ...assemble(parts, others) };
  }
}

/** Stores the buckets' runs and base facts. They count only once the release lists them. */
export async function assembleBuckets(
  release: OpenRelease,
  buckets: readonly Bucket[],
): Promise<AssembledBucket[]> {
  const results: AssembledBucket[] = [];
  let storing: Promise<void> | undefined;
  for await (const batch of assembled(release, buckets)) {
    const { bucket, duplicates, unmatched } = batch;
    const written = new Map<string, Bytes>();
    const store = storeByContent(async (path, content) => void written.set(path, (content as Bytes).slice()));
    // A raw record repeats the parts, and is made from them again when it is asked for.
    const runs = batch.runs.map((run) => ({ ...run, raw: null }));
    const packer = new DocumentsPacker(store);
    await packer.add({ ...batch, runs });
    const files: BucketFiles = { shards: (await packer.finish())[bucket] ?? [] };
    if (unmatched.length > 0)
      files.findings = await store(
        `${RUNS_FOLDER}findings-`,
        'json',
        await gzipLines([JSON.stringify(unmatched)]),
      );
    const facts = await codedRowsOf(runs, unmatched, []);

    // One bucket is written while the next is assembled.
    await storing;
    const transaction = (await database()).transaction(['runs', 'facts'], 'readwrite');
    storing = allOrNone(transaction, [
      ...[...written].map(
        ([path, bytes]) =>
          () =>
            transaction.objectStore('runs').put(bytes, path),
      ),
      () => transaction.objectStore('facts').put(facts, [contentOf(files), ANALYSIS_VERSION, 'base']),
    ]);
    storing.catch(() => undefined);
    results.push({
      bucket,
      files,
      tally: {
        runs: runs.length,
        simulated: runs.filter((run) => run.simulated).length,
        duplicates: duplicates.length,
        rows: allRowsOf(facts),
      },
      onlyRun: (runs.length === 1 && runs[0]?.id) || null,
      duplicates,
      unmatched: unmatched.map(({ message }) => message),
    });
  }
  await storing;
  return results;
}

/** What a run's source said, if that was kept. */
export async function readRawRecord(release: OpenRelease, id: string): Promise<unknown> {
  const bucket = bucketOfRun(id);
  if (!release.stored.files[bucket]) return (await (await RunFiles.open(release)).run(id))?.raw;
  for await (const { runs } of assembled(release, [bucket])) return runs.find((run) => run.id === id)?.raw;
}

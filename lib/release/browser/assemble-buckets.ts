import { type Assembled, createAssembler } from '@/lib/formats/assemble';
import { partOfRun } from '@/lib/formats/hoplens';
import type { Part } from '@/lib/formats/importer';
import { groupsIn, isHub } from '@/lib/formats/links';
import { type Bytes, encodeLines } from '@/lib/io/gzip';
import { type Bucket, bucketOfFamily, bucketOfPart, bucketOfRun, SHARED } from '@/lib/release/ingest/buckets';
import { type Batch, type Borrowed, borrowedFamilies } from '@/lib/release/ingest/batches';
import { storeByContent } from '@/lib/io/data-files';
import { readChunks } from '@/lib/release/ingest/spool';
import { DocumentsPacker } from '@/lib/release/packed/packed-documents';
import { allRowsOf, type CodedRows, codedRowsOf } from '@/lib/sql/facts/coded-rows';
import { ANALYSIS_VERSION } from '@/lib/sql/facts/passes';
import { recent } from '@/lib/tasks/recent';
import { groupBy } from '@/lib/text/order';
import { RUNS_FOLDER } from '@/lib/model/release';
import {
  allOrNone,
  type BucketFiles,
  type BucketTally,
  database,
  partsKeyOf,
  type StoredImport,
} from './database';
import { openPacked } from './open-packed';
import { type Chunk, missingParts, partsInMemory, readStoredParts, type Reread } from './parts';
import { inGroupsOf } from './pool';
import { jsonText } from '@/lib/model/passages';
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

/** The buckets whose runs may change when parts come to or go from `changed`. Of them, `moved` are the shared ones. */
export function reachOf(
  changed: readonly Bucket[],
  moved: readonly Part[],
  shared: readonly Part[],
): Set<Bucket> {
  // A task file may bear on any run, but a link only on the families that it names or that share a group with them.
  const groups = groupsIn([...shared, ...moved]);
  const direct = new Set(changed.filter((bucket) => bucket !== SHARED));
  if (moved.some(({ link }) => !link)) return new Set([SHARED]);
  const named = new Set(moved.flatMap(({ link }) => (link ? [link.from, ...link.to] : [])));
  const kin = shared.flatMap(({ link }) => (link && isHub(link.from) && named.has(link.from) ? link.to : []));
  for (const family of [...named, ...kin]) if (!isHub(family)) direct.add(bucketOfFamily(family));
  for (const group of new Set(moved.map(({ link }) => groups.get(link?.member?.id ?? ''))))
    for (const id of group ?? []) direct.add(bucketOfRun(id));
  const reached = new Set(direct);
  for (const [bucket, families] of borrowedFamilies(shared))
    if ([...families].some((family) => direct.has(bucketOfFamily(family)))) reached.add(bucket);
  return reached;
}

interface Shared {
  parts: Part[];
  assemble: ReturnType<typeof createAssembler>;
  borrowed: Borrowed;
}

const lastShared = recent<Shared>(1);

function sharedIn({ stored: { imports } }: OpenRelease): Promise<Shared> {
  const holders = imports.filter(({ buckets }) => buckets.includes(SHARED));
  return lastShared(holders.map(partsKeyOf).join(), async () => {
    const parts = await readStoredParts(holders, SHARED);
    return { parts, assemble: createAssembler(parts), borrowed: borrowedFamilies(parts) };
  });
}

async function packedParts({ packed }: OpenRelease, bucket: Bucket): Promise<Part[]> {
  return packed ? (await (await openPacked(packed)).runsIn(bucket)).map(partOfRun) : [];
}

/** What a bucket is assembled from: its packed runs, and the parts of every import. */
export async function partsIn(release: OpenRelease, bucket: Bucket): Promise<Part[]> {
  return (await packedParts(release, bucket)).concat(await readStoredParts(release.stored.imports, bucket));
}

const BUCKETS_A_TASK = 8;
const MOST_TASKS_THAT_BORROW = 8;

/**
 * The buckets that the release's imports make or change, and those of them to assemble in groups,
 * after `changed` have come or gone.
 */
export async function planAssembly(
  release: OpenRelease,
  changed: readonly StoredImport[] | 'all',
): Promise<{ imported: Bucket[]; groups: { buckets: Bucket[]; reads: Set<Bucket> }[]; missing: Reread[] }> {
  const imported = bucketsOfImports(release);
  if (imported.delete(SHARED) && release.packed)
    for (const bucket of (await openPacked(release.packed)).buckets) imported.add(bucket);

  const { parts, borrowed } = await sharedIn(release);
  const reached =
    changed === 'all'
      ? imported
      : reachOf(
          changed.flatMap(({ buckets }) => buckets),
          await readStoredParts(changed, SHARED),
          parts,
        );
  const wanted = [...imported].filter((bucket) => reached.has(SHARED) || reached.has(bucket)).sort();
  // Each task reads the buckets that it borrows from, which may be all.
  const borrowing = wanted.filter((bucket) => borrowed.has(bucket));
  const others = wanted.filter((bucket) => !borrowed.has(bucket));
  const size = Math.max(Math.ceil(borrowing.length / MOST_TASKS_THAT_BORROW), 1);
  return {
    imported: [...imported],
    groups: [...inGroupsOf(size, borrowing), ...inGroupsOf(BUCKETS_A_TASK, others)].map((buckets) => ({
      buckets,
      reads: withLenders(buckets, borrowed),
    })),
    missing: await missingParts(release.stored.imports, withLenders(wanted, borrowed)),
  };
}

function withLenders(buckets: readonly Bucket[], borrowed: Borrowed): Set<Bucket> {
  return new Set(
    buckets.flatMap((bucket) => [bucket, ...[...(borrowed.get(bucket) ?? [])].map(bucketOfFamily)]),
  );
}

async function* assembled(
  release: OpenRelease,
  buckets: readonly Bucket[],
  held: readonly Chunk[],
): AsyncGenerator<Batch> {
  const withHeld = async (bucket: Bucket, stored: Promise<Part[]>): Promise<Part[]> =>
    (await stored).concat(await readChunks(held.flatMap(([own, bytes]) => (own === bucket ? [bytes] : []))));
  const { assemble, borrowed } = await sharedIn(release);
  const borrowedBy = (bucket: Bucket): string[] => [...(borrowed.get(bucket) ?? [])];
  const lent = new Map<string | null, Part[]>();
  for (const [bucket, families] of groupBy(new Set(buckets.flatMap(borrowedBy)), bucketOfFamily)) {
    const byFamily = groupBy(
      await withHeld(bucket, readStoredParts(release.stored.imports, bucket)),
      ({ family }) => family,
    );
    for (const family of families) lent.set(family, byFamily.get(family) ?? []);
  }
  // The next bucket is fetched while this one is assembled.
  let coming: Promise<Part[]> | undefined;
  for (const [at, bucket] of buckets.entries()) {
    const parts = await withHeld(bucket, coming ?? partsIn(release, bucket));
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
  held: readonly Chunk[],
): Promise<AssembledBucket[]> {
  const results: AssembledBucket[] = [];
  const [written, derived] = [new Map<string, Bytes>(), new Map<string, CodedRows>()];
  // A piece would be stored with all of the buffer that it lies in.
  const store = storeByContent(async (path, content) => void written.set(path, (content as Bytes).slice()));
  for await (const batch of assembled(release, buckets, held)) {
    const { bucket, duplicates, unmatched } = batch;
    // A raw record repeats the sources, and is made from them again when it is asked for.
    const runs = batch.runs.map((run) => ({ ...run, raw: null }));
    const packer = new DocumentsPacker(store, { isLocal: true });
    await packer.add({ ...batch, runs });
    const files: BucketFiles = { shards: packer.files[bucket] ?? [] };
    if (unmatched.length > 0)
      files.findings = await store(
        `${RUNS_FOLDER}findings-`,
        'json',
        encodeLines([JSON.stringify(unmatched)]),
      );
    const facts = await codedRowsOf(runs, unmatched, []);
    derived.set(contentOf(files), facts);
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
  const transaction = (await database()).transaction(['runs', 'facts'], 'readwrite');
  const [runStore, factStore] = [transaction.objectStore('runs'), transaction.objectStore('facts')];
  await allOrNone(transaction, [
    ...[...written].map(
      ([path, bytes]) =>
        () =>
          runStore.put(bytes, path),
    ),
    ...[...derived].map(
      ([content, rows]) =>
        () =>
          factStore.put(rows, [content, ANALYSIS_VERSION, 'base']),
    ),
  ]);
  return results;
}

/** What a run's source said, as JSON. Where that was not kept, as of Hoplens's own format, the run is its own record. */
export async function readRawRecord(release: OpenRelease, id: string): Promise<Blob> {
  const files = await RunFiles.open(release);
  const run = await files.run(id);
  // The id may be one of its aliases.
  return new Blob([jsonText((await rawOf(release, files, run?.id ?? id)) ?? run, 2)]);
}

async function rawOf(release: OpenRelease, files: RunFiles, own: string): Promise<unknown> {
  const bucket = bucketOfRun(own);
  if (!release.stored.files[bucket]) return (await files.packed?.run(own))?.raw;
  const { assemble, borrowed } = await sharedIn(release);
  const parts = await partsInMemory(release.stored.imports, [...withLenders([bucket], borrowed)]);
  const held = parts.filter((part) => bucketOfPart(part) === bucket);
  const lent = parts.filter((part) => bucketOfPart(part) !== bucket);
  const { runs } = assemble((await packedParts(release, bucket)).concat(held), lent);
  return runs.find((run) => run.id === own)?.raw;
}

import { type Bucket, bucketOfRun } from '@/lib/release/ingest/buckets';
import type { Engine } from '@/lib/sql/engine/engine';
import { appendFacts, loadFacts, removeRuns, replaceRuns } from '@/lib/sql/engine/load';
import type { Facts } from '@/lib/sql/facts/encode';
import { groupBy } from '@/lib/text/order';
import type { DerivedBucket, LoadedBucket } from './facts';
import type { PackedAddress } from './open-packed';
import { allInPool, inGroupsOf, inPool } from './pool';
import { withProgress } from './progress';
import type { OpenRelease } from './stored-release';
import { workStamps } from './work';

/** What DuckDB's tables hold, so that a change replaces only the rows that it bears on. */
export interface Loaded {
  /** The release, with the revision of what was packed. */
  origin: string;
  buckets: Map<Bucket, LoadedBucket>;
  /** For each run, the stamp of the user's work that its rows reflect. */
  work: Map<string, string>;
  /** Of a live release: the revision that they hold, and how many rows have come since they were filled. */
  live?: { revision: string; rowsAdded: number };
}

/** With `whole`, the tables get the rows of every pass, even those that could not be stored. */
export async function loadRuns(
  engine: Engine,
  release: OpenRelease,
  before: Loaded | null,
  whole: boolean,
): Promise<Loaded> {
  if (release.packed?.live && release.stored.imports.length === 0)
    return loadLive(engine, release.packed, before);
  const origin = `${release.stored.id}:${release.packed?.revision}`;
  const derived = await inPool((worker) => worker.listDerived(release));
  if (whole) for (const bucket of derived) bucket.level = 'whole';
  if (before?.origin === origin && (await update(engine, release, before, derived))) return before;

  const [packed, { facts, buckets }] = await inPool((worker) =>
    Promise.all([worker.readPackedFacts(release), worker.readDerivedFacts(release, derived)]),
  );
  await (release.packed ? loadFacts(engine, packed, facts) : loadFacts(engine, facts));
  return { origin, buckets: new Map(buckets.map((one) => [one.bucket, one])), work: new Map() };
}

/** DuckDB keeps the memory of deleted rows until their table is made anew. */
const MOST_ROWS_ADDED = 2_000_000;

/** Replaces the rows of the runs that have changed since the revision that the tables hold. */
async function loadLive(engine: Engine, packed: PackedAddress, before: Loaded | null): Promise<Loaded> {
  const { revision } = packed;
  if (before?.origin === packed.url && before.live?.revision === revision) return before;
  const held =
    before?.origin === packed.url && before.live && before.live.rowsAdded < MOST_ROWS_ADDED ? before : null;
  const changes = await inPool((worker) => worker.readLiveChanges(packed, held?.live?.revision ?? null));
  if (!held?.live || changes.isWhole) {
    await loadFacts(engine, changes.facts);
    return { origin: packed.url, buckets: new Map(), work: new Map(), live: { revision, rowsAdded: 0 } };
  }
  await removeRuns(engine, changes.outdated, changes.hasUnmatched);
  await appendFacts(engine, changes.facts);
  for (const id of changes.outdated) held.work.delete(id);
  held.live = { revision, rowsAdded: held.live.rowsAdded + changes.rowCount };
  return held;
}

/** Adds and replaces rows. False, with nothing done, if rows have to go or all are new: the tables are then filled afresh. */
async function update(
  engine: Engine,
  release: OpenRelease,
  loaded: Loaded,
  derived: readonly DerivedBucket[],
): Promise<boolean> {
  const changed = derived.filter(({ bucket, content, level }) => {
    const held = loaded.buckets.get(bucket);
    return held?.content !== content || (held.level !== 'whole' && level === 'whole');
  });
  const replaced = changed.flatMap(({ bucket }) => loaded.buckets.get(bucket) ?? []);
  if (derived.filter(({ bucket }) => loaded.buckets.has(bucket)).length < loaded.buckets.size) return false;
  if (changed.length === 0) return true;
  if (replaced.some(({ hasUnmatched }) => hasUnmatched)) return false;
  if (!release.packed && changed.length === derived.length) return false;

  const { facts, buckets } = await inPool((worker) => worker.readDerivedFacts(release, changed));
  const ids = new Set(buckets.flatMap(({ runIds }) => runIds));
  if (replaced.some(({ runIds }) => runIds.some((id) => !ids.has(id)))) return false;
  await (release.packed || replaced.length > 0 ? replaceRuns : appendFacts)(engine, facts);
  for (const bucket of buckets) loaded.buckets.set(bucket.bucket, bucket);
  for (const id of ids) loaded.work.delete(id);
  return true;
}

const BUCKETS_A_TASK = 16;

/** Replaces the rows of the runs whose labels or policy have changed. */
export async function loadWork(engine: Engine, release: OpenRelease, loaded: Loaded): Promise<void> {
  const stamps = await workStamps(engine, release);
  const changed = [...new Set([...stamps.keys(), ...loaded.work.keys()])].filter(
    (id) => stamps.get(id) !== loaded.work.get(id),
  );
  const groups = inGroupsOf(BUCKETS_A_TASK, [...groupBy(changed, bucketOfRun).values()]);
  const analyse = (onProgress?: (share: number) => void): Promise<Facts[]> =>
    allInPool(
      groups.map((ids) => (worker) => worker.readWorkFacts(release, ids.flat())),
      { onProgress },
    );
  for (const facts of await (groups.length > 1 ? withProgress(release.id, 'work', analyse) : analyse()))
    await replaceRuns(engine, facts);
  loaded.work = stamps;
}

import { ANALYSIS_VERSION } from '@/lib/analysis/analyse';
import { type CodedRows, codedRowsOf } from '@/lib/store/facts/coded-rows';
import { type Facts, mergeFacts } from '@/lib/store/facts/encode';
import { workApplier } from '@/lib/store/ingest/apply-work';
import { bucketOfRun } from '@/lib/store/ingest/buckets';
import type { PackedRelease } from '@/lib/store/release/packed';
import { groupBy } from '@/lib/text/order';
import { EVERY_RUN } from '@/lib/trace/annotation';
import type { Run } from '@/lib/trace/run';
import { database, keysUnder } from './database';
import { listPolicies } from './policies';
import { listAnnotations } from './annotations';
import { type ReleaseAddress, Shelf } from './shelf';
import { writing } from './writing';

/** A release's facts: those packed with it, and those of the runs that the user's imports made or changed. */
export async function readFacts(address: ReleaseAddress): Promise<{ packed: Facts; stored: Facts }> {
  const shelf = await Shelf.open(address);
  const [packed, pieces] = await Promise.all([packedFacts(shelf.packed), storedFacts(shelf, address)]);
  return { packed, stored: mergeFacts(pieces) };
}

async function packedFacts(packed: PackedRelease | null): Promise<Facts> {
  if (!packed) return {};
  if (packed.manifest.analysis_version === ANALYSIS_VERSION) return packed.facts();
  const pieces: CodedRows[] = [];
  for (const bucket of packed.buckets) pieces.push(await codedRowsOf(await packed.runsIn(bucket)));
  return mergeFacts(pieces);
}

async function storedFacts(shelf: Shelf, address: ReleaseAddress): Promise<CodedRows[]> {
  if (shelf.stored.imports.length === 0) return [];
  if (!shelf.isStale) return (await database()).getAll('facts', keysUnder(shelf.stored.id));

  return writing(async () => {
    const current = await Shelf.open(address);
    const rebuilt = await current.analyse(current.importedBuckets);
    // Facts that cannot be stored are only derived again next time.
    await current.commit(rebuilt).catch(() => undefined);
    return [...rebuilt.values()].map(({ facts }) => facts);
  });
}

/** A packed release opens even without storage. */
async function workOn(runId?: string): Promise<(run: Run) => Run> {
  const wanted = runId === undefined ? [undefined] : [runId, EVERY_RUN];
  const [policies, ...annotations] = await Promise.all([
    listPolicies(),
    ...wanted.map(listAnnotations),
  ]).catch(() => [[]] as const);
  return workApplier(policies, annotations.flat());
}

export async function readRun(address: ReleaseAddress, id: string): Promise<Run | null> {
  const [run] = await (await Shelf.open(address)).runs(bucketOfRun(id), [id]);
  return run ? (await workOn(id))(run) : null;
}

/** The facts of some runs, with the user's work on them. */
export async function readWorkFacts(address: ReleaseAddress, ids: readonly string[]): Promise<Facts> {
  const [shelf, withWork] = await Promise.all([Shelf.open(address), workOn()]);
  const pieces: CodedRows[] = [];
  for (const [bucket, wanted] of groupBy(ids, bucketOfRun))
    pieces.push(await codedRowsOf((await shelf.runs(bucket, wanted)).map(withWork)));
  return mergeFacts(pieces);
}

/** Removes imports and rebuilds what they touched. A release goes with its last import. */
export function removeImports(address: ReleaseAddress, ids: readonly string[]): Promise<void> {
  return writing(async () => {
    const { packed, stored } = await Shelf.open(address);
    const removed = stored.imports.filter(({ id }) => ids.includes(id));
    const imports = stored.imports.filter(({ id }) => !ids.includes(id));
    const shelf = new Shelf(packed, { ...stored, imports });
    const reach = shelf.reachOf(removed.flatMap((entry) => entry.buckets));
    const buckets = shelf.importedBuckets.filter((bucket) => reach.includes(bucket));
    await shelf.commit(await shelf.analyse(buckets));
  });
}

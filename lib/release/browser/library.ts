import { ActCensus, type UnmatchedAct } from '@/lib/analysis/acts/unmatched';
import { ANALYSIS_VERSION } from '@/lib/analysis/analyse';
import { type CodedRows, codedRowsOf } from '@/lib/sql/facts/coded-rows';
import { type Facts, mergeFacts } from '@/lib/sql/facts/encode';
import { workApplier } from '@/lib/release/ingest/apply-work';
import { bucketOfRun } from '@/lib/release/ingest/buckets';
import type { PackedRelease } from '@/lib/release/packed/packed';
import { type Annotation, EVERY_RUN } from '@/lib/model/annotation';
import { fingerprintOf, hasFingerprint } from '@/lib/model/fingerprint';
import { groupBy } from '@/lib/text/order';
import type { Run } from '@/lib/model/run';
import { database, keysUnder } from './database';
import { policiesIn } from './policies';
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
async function workOn(address: ReleaseAddress, runId?: string): Promise<(run: Run) => Run> {
  const wanted = runId === undefined ? [undefined] : [runId, EVERY_RUN];
  const [policies, ...annotations] = await Promise.all([
    policiesIn(address),
    ...wanted.map(listAnnotations),
  ]).catch(() => [[]] as const);
  return workApplier(policies, annotations.flat());
}

export async function readRun(address: ReleaseAddress, id: string): Promise<Run | null> {
  const [run] = await (await Shelf.open(address)).runs(bucketOfRun(id), [id]);
  return run ? (await workOn(address, id))(run) : null;
}

/** The facts of some runs, with the user's work on them. */
export async function readWorkFacts(address: ReleaseAddress, ids: readonly string[]): Promise<Facts> {
  const [shelf, withWork] = await Promise.all([Shelf.open(address), workOn(address)]);
  const pieces: CodedRows[] = [];
  for await (const runs of shelf.runsNamed(ids)) pieces.push(await codedRowsOf(runs.map(withWork)));
  return mergeFacts(pieces);
}

/** By id, for those of the runs that need one. */
export async function readFingerprints(
  address: ReleaseAddress,
  ids: readonly string[],
): Promise<Record<string, string>> {
  const entries: [string, string][] = [];
  for await (const runs of (await Shelf.open(address)).runsNamed(ids)) {
    for (const run of runs) {
      const fingerprint = fingerprintOf(run);
      if (fingerprint) entries.push([run.id, fingerprint]);
    }
  }
  return Object.fromEntries(entries);
}

/** For each label, whether the release has the very run that it was made on. */
export async function checkFingerprints(
  address: ReleaseAddress,
  labels: readonly Annotation[],
): Promise<boolean[]> {
  const byRun = groupBy(labels, ({ run_id }) => run_id);
  const fitting = new Set<Annotation>();
  for await (const runs of (await Shelf.open(address)).runsNamed([...byRun.keys()])) {
    for (const run of runs)
      for (const label of byRun.get(run.id) ?? [])
        if (hasFingerprint(run, label.fingerprint)) fitting.add(label);
  }
  return labels.map((label) => fitting.has(label));
}

/** The patterns that match no call in any of the runs. */
export async function findUnmatchedActs(
  address: ReleaseAddress,
  ids: readonly string[],
  acts: readonly string[],
): Promise<UnmatchedAct[]> {
  const census = new ActCensus(acts);
  for await (const runs of (await Shelf.open(address)).runsNamed(ids)) {
    for (const { events, state } of runs)
      census.add(
        events.filter((event) => event.type === 'call'),
        state.cwd,
      );
  }
  return census.unmatched();
}

/** A release goes with its last import. */
export function removeImports(address: ReleaseAddress, ids: readonly string[]): Promise<void> {
  return writing(async () => (await Shelf.open(address)).remove(ids));
}

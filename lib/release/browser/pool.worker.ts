import { expose, transfer } from 'comlink';
import { UnmatchedActFinder, type UnmatchedAct } from '@/lib/acts/unmatched';
import type { Facts } from '@/lib/sql/facts/encode';
import type { Annotation } from '@/lib/model/annotation';
import { fingerprintOf, hasFingerprint } from '@/lib/model/fingerprint';
import { groupBy } from '@/lib/text/order';
import { assembleBuckets, planAssembly, readRawRecord } from './assemble-buckets';
import { destinationOf, waitingFor } from './destination';
import { listDerived, readDerivedFacts, readPackedFacts, readWorkFacts, runPasses } from './facts';
import { saveWork } from './import-work';
import { explainStorage } from './lazy-database';
import { readLiveChanges } from './live/read-changes';
import { relinkParts, restoreParts, splitSources, storeChunks } from './parts';
import { readShare } from './read-share';
import { RunFiles } from './run-files';
import type { OpenRelease } from './stored-release';

const buffersOf = (facts: Facts): ArrayBuffer[] => Object.values(facts).map(({ buffer }) => buffer);

const poolWorker = {
  storeChunks,
  destinationOf,
  waitingFor,
  planAssembly,
  restoreParts,
  splitSources,
  relinkParts,
  assembleBuckets,
  readRawRecord,
  saveWork,
  listDerived,
  runPasses,
  readWorkFacts,
  readLiveChanges,

  async readShare(...given: Parameters<typeof readShare>): ReturnType<typeof readShare> {
    const read = await readShare(...given);
    return transfer(
      read,
      read.held.map(([, { buffer }]) => buffer),
    );
  },

  async readPackedFacts(release: OpenRelease): Promise<Facts> {
    const facts = await readPackedFacts(release);
    return transfer(facts, buffersOf(facts));
  },

  async readDerivedFacts(...given: Parameters<typeof readDerivedFacts>): ReturnType<typeof readDerivedFacts> {
    const read = await readDerivedFacts(...given);
    return transfer(read, buffersOf(read.facts));
  },

  /** Packed rows that an import replaces are loaded all the same, and so count toward the ceiling. */
  countPackedRows: async (release: OpenRelease) =>
    (await RunFiles.open(release)).packed?.manifest.row_count ?? 0,

  /** By id, for those of the runs that need one. */
  async readFingerprints(release: OpenRelease, ids: readonly string[]): Promise<Record<string, string>> {
    const entries: [string, string][] = [];
    for await (const runs of (await RunFiles.open(release)).runsNamed(ids)) {
      for (const run of runs) {
        const fingerprint = fingerprintOf(run);
        if (fingerprint) entries.push([run.id, fingerprint]);
      }
    }
    return Object.fromEntries(entries);
  },

  /** For each label, whether the release has the very run that it was made on. */
  async checkFingerprints(release: OpenRelease, labels: readonly Annotation[]): Promise<boolean[]> {
    const byRun = groupBy(labels, ({ run_id }) => run_id);
    const fitting = new Set<Annotation>();
    for await (const runs of (await RunFiles.open(release)).runsNamed([...byRun.keys()])) {
      for (const run of runs)
        for (const label of byRun.get(run.id) ?? [])
          if (hasFingerprint(run, label.fingerprint)) fitting.add(label);
    }
    return labels.map((label) => fitting.has(label));
  },

  /** The patterns that match no call in any of the runs. */
  async findUnmatchedActs(
    release: OpenRelease,
    ids: readonly string[],
    acts: readonly string[],
  ): Promise<UnmatchedAct[]> {
    const finder = new UnmatchedActFinder(acts);
    for await (const runs of (await RunFiles.open(release)).runsNamed(ids)) {
      for (const { events, state } of runs)
        finder.add(
          events.filter((event) => event.type === 'call'),
          state.cwd,
        );
    }
    return finder.unmatched();
  },
};

export type PoolWorker = typeof poolWorker;

// An error reaches the page without its class, so a failure of storage is put into words here.
const explaining = Object.entries<(...given: never[]) => Promise<unknown>>(poolWorker).map(([name, task]) => [
  name,
  (...given: never[]) => task(...given).catch((error: unknown) => Promise.reject(explainStorage(error))),
]);

expose(Object.fromEntries(explaining));

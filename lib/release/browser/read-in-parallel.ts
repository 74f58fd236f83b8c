import { proxy } from 'comlink';
import type { ExplainedRun } from '@/lib/analysis/explain';
import { unpack } from '@/lib/workers/parcel';
import type { ReadSummary } from '@/lib/release/ingest/read-files';
import { inShares, joinSummaries } from '@/lib/release/ingest/shares';
import { CATALOGUE_FILE, RELEASES_FOLDER } from '@/lib/release/packed/layout';
import { MARKER_FILE } from '@/lib/release/site/site-marker';
import type { RunName } from '@/lib/sql/queries/run-names';
import { IMPORTERS_VERSION, withImports } from './assembly';
import { type ChosenFile, isOneFile } from './chosen-files';
import type { StoredImport } from './database';
import type { DropTarget } from './destination';
import type { Chunk } from './parts';
import { allInPool, inPool, poolSize } from './pool';
import type { ReadUpdate } from './read-share';
import { hasRuns, newLocalRelease, type OpenRelease, readLocalReleases } from './stored-release';

export interface Progress {
  stage: 'reading' | 'assembling' | 'analysing' | 'storing';
  /** From 0 to 1, within the stage. */
  share: number;
}

export interface ImportListener {
  signal: AbortSignal;
  onProgress(progress: Progress): void;
  /** Some of the first runs, as they are read. */
  onRuns(runs: RunName[]): void;
  /**
   * The one run of a single file, before it is stored, and the release as it will then be listed. A long run comes
   * before its analysis too. The import waits for the answer.
   */
  onOnlyRun(run: ExplainedRun, release: OpenRelease): Promise<void>;
}

/** Below this, sharing out the files or leaving the passes for later costs more than it saves. */
export const SMALL_BYTES = 1_000_000;
/** A larger run is stored first, since holding its parts would double the memory. */
const MOST_UNSTORED_BYTES = 50_000_000;

/** Handing a worker thousands of files in one message would freeze the page. */
const FILES_A_MESSAGE = 200;

export const bytesOf = (files: readonly ChosenFile[]): number =>
  files.reduce((sum, { file }) => sum + (file?.size ?? 0), 0);

/** Shares an import's files among the pool. Their parts are then in storage, or `held`. */
export async function readInParallel(
  entry: StoredImport,
  chosen: readonly ChosenFile[],
  target: DropTarget | null,
  listener: ImportListener,
): Promise<ReadSummary & Pick<StoredImport, 'buckets' | 'sources'> & { held: Chunk[] }> {
  const locals = await readLocalReleases();
  // No earlier report can be waiting for it, and a packed release takes no other runs.
  const standsAlone = isOneFile(chosen) && (!target || target.packed) && locals.every(hasRuns);
  const starts =
    standsAlone && bytesOf(chosen) < MOST_UNSTORED_BYTES
      ? withImports(newLocalRelease(entry.title, locals), [entry], entry.id)
      : null;

  const shares = shareOut(chosen);
  const [sizes, total] = [shares.map(bytesOf), Math.max(bytesOf(chosen), 1)];
  const done = shares.map(() => 0);
  const onUpdate = (reader: number, update: ReadUpdate): unknown => {
    if ('runs' in update) return listener.onRuns(update.runs);
    if ('onlyRun' in update)
      return starts && unpack(update.onlyRun).then((run) => listener.onOnlyRun(run, starts));
    done[reader] = update.share * (sizes[reader] ?? 0);
    listener.onProgress({ stage: 'reading', share: done.reduce((a, b) => a + b) / total });
  };
  let reading = true;
  const results = await allInPool(
    shares.map(
      (files, reader) => (worker) =>
        worker.readShare(
          { importId: entry.id, reader, readers: shares.length, starts },
          proxy(() => files.splice(0, FILES_A_MESSAGE)),
          proxy((update) => reading && onUpdate(reader, update)),
        ),
    ),
    { signal: listener.signal },
  ).finally(() => (reading = false));

  const summary = joinSummaries(results);
  const hasSources = results.every((one) => one.hasSources);
  const held = results.flatMap((one) => one.held);
  // They skip storage, unless they must last, or be looked into to match reports with their traces.
  if (!hasSources || !summary.hasRuns || !locals.every(hasRuns))
    await inPool((worker) => worker.storeChunks(entry.id, held.splice(0)), listener.signal);
  return {
    ...summary,
    buckets: [...new Set(results.flatMap(({ buckets }) => buckets))],
    sources: hasSources ? { readers: shares.length, stamp: IMPORTERS_VERSION } : undefined,
    held,
  };
}

/** The files of a published site are understood only together. */
function shareOut(chosen: readonly ChosenFile[]): ChosenFile[][] {
  const isOfSite = ({ path }: ChosenFile): boolean =>
    path.endsWith(MARKER_FILE) ||
    path.endsWith(`${RELEASES_FOLDER}/${CATALOGUE_FILE}`) ||
    path.endsWith('.gz.001');
  if (bytesOf(chosen) < SMALL_BYTES || chosen.some(isOfSite)) return [[...chosen]];
  return inShares(chosen, poolSize(), (file) => bytesOf([file]));
}

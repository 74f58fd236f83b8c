import { proxy } from 'comlink';
import type { ExplainedRun } from '@/lib/analysis/explain';
import { CATALOGUE_FILE, RELEASES_FOLDER } from '@/lib/release/packed/layout';
import { MARKER_FILE } from '@/lib/release/site/site-marker';
import type { RunName } from '@/lib/sql/queries/run-names';
import { withImports } from './assembly';
import { type ChosenFile, isOneFile } from './chosen-files';
import type { StoredImport } from './database';
import type { DropTarget } from './destination';
import { allInPool, poolSize } from './pool';
import type { ReadingNews, ReadShare } from './read-share';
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
  /** The one run of a single file, before it is stored, and the release as it will then be listed. */
  onOnlyRun(run: ExplainedRun, release: OpenRelease): void;
}

/** Below this, sharing out the files or leaving the passes for later costs more than it saves. */
export const SMALL_BYTES = 1_000_000;
/** A larger run is stored first, since holding its parts would double the memory. */
const MOST_UNSTORED_BYTES = 50_000_000;
/** What opening a file costs, in bytes of reading. */
const FILE_WEIGHT = 10_000;

export const bytesOf = (files: readonly ChosenFile[]): number =>
  files.reduce((sum, { file }) => sum + (file?.size ?? 0), 0);

/** Shares an import's files among the pool, which stores their parts. */
export async function readInParallel(
  entry: StoredImport,
  chosen: readonly ChosenFile[],
  target: DropTarget | null,
  listener: ImportListener,
): Promise<ReadShare> {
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
  const hear = (reader: number, news: ReadingNews): void => {
    if ('runs' in news) return listener.onRuns(news.runs);
    if ('onlyRun' in news) return void (starts && listener.onOnlyRun(news.onlyRun, starts));
    done[reader] = news.share * (sizes[reader] ?? 0);
    listener.onProgress({ stage: 'reading', share: done.reduce((a, b) => a + b) / total });
  };
  let reading = true;
  const results = await allInPool(
    shares.map(
      (files, reader) => (worker) =>
        worker.readShare(
          { importId: entry.id, reader, readers: shares.length, files, starts },
          proxy((news) => reading && hear(reader, news)),
        ),
    ),
    { signal: listener.signal },
  ).finally(() => (reading = false));

  const additions: ReadShare['additions'] = {};
  for (const [kind, count] of results.flatMap((one) => Object.entries(one.additions)))
    additions[kind] = (additions[kind] ?? 0) + count;
  return {
    additions,
    files: new Set(results.flatMap(({ files }) => [...files])),
    formats: new Set(results.flatMap(({ formats }) => [...formats])),
    buckets: [...new Set(results.flatMap(({ buckets }) => buckets))],
    hasRuns: results.some((one) => one.hasRuns),
    annotations: results.flatMap(({ annotations }) => annotations),
    policies: results.flatMap(({ policies }) => policies),
    claims: results.flatMap(({ claims }) => claims),
    skipped: results.flatMap(({ skipped }) => skipped),
  };
}

/** In their order, and about equal in work. The files of a published site are understood only together. */
function shareOut(chosen: readonly ChosenFile[]): ChosenFile[][] {
  const isOfSite = ({ path }: ChosenFile): boolean =>
    path.endsWith(MARKER_FILE) ||
    path.endsWith(`${RELEASES_FOLDER}/${CATALOGUE_FILE}`) ||
    path.endsWith('.gz.001');
  if (bytesOf(chosen) < SMALL_BYTES || chosen.some(isOfSite)) return [[...chosen]];
  const each = (bytesOf(chosen) + chosen.length * FILE_WEIGHT) / poolSize();
  const shares = Array.from({ length: poolSize() }, (): ChosenFile[] => []);
  let before = 0;
  for (const file of chosen) {
    const weight = bytesOf([file]) + FILE_WEIGHT;
    shares[Math.floor((before + weight / 2) / each)]?.push(file);
    before += weight;
  }
  return shares.filter(({ length }) => length > 0);
}

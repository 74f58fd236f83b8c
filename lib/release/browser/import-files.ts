import type { Problem } from '@/lib/formats/importer';
import { MOST_ROWS, rowCounter } from '@/lib/release/ceiling';
import { mixtureWarning } from '@/lib/release/ingest/mixture';
import type { ReadSummary } from '@/lib/release/ingest/read-files';
import { titleFor } from '@/lib/release/packed/about';
import type { AssembledBucket } from './assemble-buckets';
import { commit, reassemble, remove, splitAnew, upToDate, withImports } from './assembly';
import { announcing } from './changes';
import { type ChosenFile, isOneFile } from './chosen-files';
import type { StoredImport } from './database';
import type { DropTarget } from './destination';
import type { SavedWork } from './import-work';
import { explainStorage } from './lazy-database';
import { runPasses } from './passes';
import { inPool } from './pool';
import { bytesOf, type ImportListener, type Progress, readInParallel, SMALL_BYTES } from './read-in-parallel';
import { contentOf, hasRuns, type OpenRelease, readLocalReleases, readRelease } from './stored-release';
import { trackImport } from './unfinished';
import { sweep, writing } from './writing';

export interface ImportReport extends SavedWork {
  /** The release that received the files, or null if none of them could be read. */
  releaseId: string | null;
  /** That release has no runs: the files wait there for their traces. */
  waits: boolean;
  /** The titles of earlier imports that had waited for these traces. */
  arrived: string[];
  newRuns: number;
  /** The id of the run, if a single file, not in a folder, started a release and holds just one. */
  onlyRun: string | null;
  /** The release's title, if the new runs now stand beside those of an earlier import. */
  joined: string | null;
  /** A warning, if the new runs leave the release simulated in part. */
  mixture: string | null;
  duplicateCount: number;
  duplicates: AssembledBucket['duplicates'];
  additions: ReadSummary['additions'];
  /** Parts that are kept, but match no run yet. */
  unmatched: string[];
  skipped: Problem[];
}

/** With no more, the passes run before the import ends, and no screen has to wait for them. */
const FEW_RUNS = 200;
/** More would make no command that anyone wants to read. */
const MOST_NAMES = 20;

/** Adds files to the release given, or starts a local one. Nothing counts until one write commits it all. */
export function importFiles(
  chosen: readonly ChosenFile[],
  target: DropTarget | null,
  listener: ImportListener,
): Promise<ImportReport> {
  const title = titleFor(chosen.map(({ path }) => path));
  const all = [...new Set(chosen.map(({ path }) => path.split('/')[0] ?? ''))].sort();
  const names = all.length <= MOST_NAMES ? all : undefined;
  return announcing(() =>
    trackImport(title, (id) => {
      const entry = { id, title, names, importedAt: Date.now(), fileCount: 0, buckets: [] };
      return writing(() => readAndStore(entry, chosen, target, listener), listener.signal);
    }),
  );
}

async function readAndStore(
  entry: StoredImport,
  chosen: readonly ChosenFile[],
  target: DropTarget | null,
  listener: ImportListener,
): Promise<ImportReport> {
  const { signal } = listener;
  const stage = (name: Progress['stage']): { signal: AbortSignal; onProgress: (share: number) => void } => {
    const onProgress = (share: number): void => listener.onProgress({ stage: name, share });
    onProgress(0);
    return { signal, onProgress };
  };
  const read = await readInParallel(entry, chosen, target, listener);
  const added = { ...entry, fileCount: read.files.size, buckets: read.buckets, sources: read.sources };
  const report: Omit<ImportReport, keyof SavedWork> = {
    releaseId: null,
    waits: false,
    arrived: [],
    newRuns: 0,
    onlyRun: null,
    joined: null,
    mixture: null,
    duplicateCount: 0,
    duplicates: [],
    additions: read.additions,
    unmatched: [],
    skipped: read.skipped,
  };
  if (added.buckets.length === 0) return { ...report, ...(await saveWork(read, target)) };

  const assembling = stage('assembling');
  const contents = { hasRuns: read.hasRuns, formats: read.formats };
  const [destination, arrived] = await inPool(
    async (worker) =>
      [
        await worker.destinationOf(added, contents, target),
        read.hasRuns ? await worker.waitingFor(added, contents) : [],
      ] as const,
    signal,
  );
  const before = await upToDate(destination, signal);
  const { imports } = before.stored;
  const waited = arrived.map((one) => one.entry).filter(({ id }) => !imports.some((own) => own.id === id));
  const further = [...(await splitAnew(waited, signal)), added];
  const { release, rebuilt } = await reassemble(
    withImports(before, [...imports, ...further], added.id),
    further,
    assembling,
    { id: added.id, held: read.held },
  );

  const packedRows = release.packed ? await inPool((worker) => worker.countPackedRows(release), signal) : 0;
  const countRows = (): number =>
    rowCounter(packedRows)(
      Object.values(release.stored.tallies).reduce((sum, { rows = 0 }) => sum + rows, 0),
    );
  const isSmall =
    bytesOf(chosen) < SMALL_BYTES && rebuilt.reduce((sum, { tally }) => sum + tally.runs, 0) < FEW_RUNS;
  // Only the passes can tell whether a release that is near the ceiling stays under it.
  if (countRows() > MOST_ROWS / 10 || isSmall) {
    const buckets = rebuilt.map(({ bucket, files }) => ({ bucket, content: contentOf(files), level: null }));
    const rows = await runPasses(release, buckets, stage('analysing'));
    rebuilt.forEach(({ tally }, at) => (tally.rows = rows[at]));
    countRows();
  }

  stage('storing');
  signal.throwIfAborted();
  await commit(release);
  // Should this fail, the files are in both places, which loses nothing.
  for (const { from, entry } of arrived)
    if (from.id !== release.id) await remove(from, [entry.id]).catch(() => sweep().catch(() => undefined));
  const changes = changesTo(before, read, rebuilt);
  const alone = !hasRuns(before) && changes.newRuns === 1 && isOneFile(chosen);
  // The runs are stored by now, so the import as a whole has not failed.
  const work = await saveWork(read, release.packed ? target : release).catch((error: unknown): SavedWork => {
    const reason = `${explainStorage(error).message} Then drop their files again.`;
    read.skipped.push({ file: 'Labels and policies', reason });
    return { labels: null, policies: [], claims: [] };
  });
  return {
    ...report,
    ...changes,
    ...work,
    releaseId: release.id,
    waits: !hasRuns(before) && !read.hasRuns,
    arrived: arrived.map((one) => one.entry.title),
    joined: hasRuns(before) && changes.newRuns > 0 ? before.stored.title : null,
    mixture: changes.newRuns > 0 ? mixtureWarning(Object.values(release.stored.tallies)) : null,
    onlyRun: (alone && rebuilt.find(({ onlyRun }) => onlyRun)?.onlyRun) || null,
  };
}

/** Needs the write lock, since the releases whose runs it looks into may have to be assembled again. */
async function saveWork(read: ReadSummary, target: DropTarget | null): Promise<SavedWork> {
  const release = target && { ...(await upToDate(await readRelease(target))), bundled: target.bundled };
  const loaded: OpenRelease[] = release?.packed ? [release] : [];
  if (read.annotations.length > 0)
    for (const local of await readLocalReleases()) loaded.push(await upToDate(local));
  const { hasRuns, annotations, policies, claims } = read;
  return inPool((worker) => worker.saveWork({ hasRuns, annotations, policies, claims }, release, loaded));
}

type Changes = Pick<ImportReport, 'newRuns' | 'duplicateCount' | 'duplicates' | 'unmatched'>;

function changesTo({ stored }: OpenRelease, read: ReadSummary, rebuilt: readonly AssembledBucket[]): Changes {
  const changes: Changes = { newRuns: 0, duplicateCount: 0, duplicates: [], unmatched: [] };
  for (const { bucket, tally, duplicates, unmatched } of rebuilt) {
    for (const message of unmatched) changes.unmatched.push(message);
    if (!read.hasRuns) continue;
    const before = stored.tallies[bucket] ?? { runs: 0, duplicates: 0 };
    changes.newRuns += tally.runs - before.runs;
    changes.duplicateCount += tally.duplicates - before.duplicates;
    for (const copy of duplicates)
      if (read.files.has(copy.file) || read.files.has(copy.keptFile)) changes.duplicates.push(copy);
  }
  return changes;
}

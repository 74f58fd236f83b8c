import type { Problem } from '@/lib/formats/importer';
import { withoutSiteApps } from '@/lib/release/site/site-source';
import { rowCounter } from '@/lib/release/ceiling';
import { allRowsOf } from '@/lib/sql/facts/coded-rows';
import { type Analysed, analyseBuckets, type StartAnalyst } from '@/lib/release/ingest/analyst';
import type { Bucket } from '@/lib/release/ingest/buckets';
import { type Intake, type Progress, takeIn } from '@/lib/release/ingest/intake';
import { mixtureWarning } from '@/lib/release/ingest/mixture';
import { Spool } from '@/lib/release/ingest/spool';
import { titleFor } from '@/lib/release/packed/naming';
import { type ChosenFile, isOneFile, sourceFilesOf } from './chosen-files';
import { destinationOf, type DropTarget, type WaitingImport, waitingFor } from './destination';
import { documentsOf } from './documents';
import { type SavedWork, saveWork } from './import-work';
import { Shelf } from './shelf';
import { explainStorage } from './storage-failure';
import { writing } from './writing';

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
  duplicates: Analysed['duplicates'];
  additions: Intake['additions'];
  /** Parts that are kept, but match no run yet. */
  unmatched: string[];
  skipped: Problem[];
}

/** Adds files to the release given, or starts a local one. Nothing is visible until the last step commits it all. */
export function importFiles(
  id: string,
  chosen: readonly ChosenFile[],
  target: DropTarget | null,
  onProgress: (progress: Progress) => void,
  hireAnalysts: () => Promise<StartAnalyst[]>,
): Promise<ImportReport> {
  return writing(async () => {
    const title = titleFor(chosen.map(({ path }) => path));
    const spool = new Spool(documentsOf(id));
    const { files, passedOver, broken } = await withoutSiteApps(sourceFilesOf(chosen));
    const progress = inSteps(onProgress);
    // They start while the reading goes on, once it is clear that there is work to share.
    let analysts: Promise<StartAnalyst[]> | undefined;
    const intake = await takeIn(files, spool, (step) => {
      if (spool.buckets.size > 1) analysts ??= hireAnalysts();
      progress(step);
    });
    const { additions, skipped } = intake;
    skipped.push(...broken, ...passedOver);
    for (const { path, file } of chosen)
      if (!file) skipped.push({ file: path, reason: 'The browser could not open it.' });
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
      additions,
      unmatched: [],
      skipped,
    };
    if (spool.buckets.size === 0) return { ...report, ...(await saveWork(intake, target)) };

    const destination = await destinationOf(intake, spool, target, title);
    const arrived = intake.hasRuns ? await waitingFor(intake, spool) : [];
    const shelf = withImports(destination, arrived);
    const hadRuns = shelf.hasRuns;
    const sourceOf: Shelf['sourceOf'] = async (bucket) => {
      const { packed, chunks } = await shelf.sourceOf(bucket);
      return { packed, chunks: chunks.concat(await spool.chunks(bucket)) };
    };
    const reach = shelf.reachOf([...spool.buckets, ...arrived.flatMap(({ entry }) => entry.buckets)]);
    const countRows = rowCounter(shelf.rowsApartFrom(reach));
    const analysing = analyseBuckets(reach, sourceOf, {
      analysts: await analysts,
      onBucket({ facts }, share) {
        countRows(allRowsOf(facts));
        progress({ stage: share < 1 ? 'analysing' : 'storing', share });
      },
    });
    const keeping = spool.keep();
    // A failure must not release the lock while documents are still being written.
    await Promise.allSettled([analysing, keeping]);
    const [rebuilt] = await Promise.all([analysing, keeping]);

    const added = {
      id,
      title,
      importedAt: Date.now(),
      fileCount: intake.files.size,
      buckets: [...spool.buckets],
    };
    const imports = [...shelf.stored.imports, added];
    const tallies = await new Shelf(shelf.packed, { ...shelf.stored, imports }).commit(rebuilt);
    const waits = !hadRuns && !intake.hasRuns;
    // Should this fail, the files are in both places, which loses nothing.
    for (const { from, entry } of arrived)
      await Shelf.open(from)
        .then((left) => left.remove([entry.id]))
        .catch(() => undefined);
    const changes = changesTo(shelf, intake, rebuilt);
    const joined = hadRuns && changes.newRuns > 0 ? shelf.stored.title : null;
    const mixture = changes.newRuns > 0 ? mixtureWarning(Object.values(tallies)) : null;
    const alone = !hadRuns && changes.newRuns === 1 && isOneFile(chosen);
    const [onlyRun = null] = alone ? [...rebuilt.values()].flatMap(({ runIds }) => runIds) : [];
    // The runs are stored by now, so the import as a whole has not failed.
    const work = await saveWork(intake, shelf.packed ? target : { id: shelf.id, packed: null }).catch(
      (error: unknown): SavedWork => {
        skipped.push({
          file: 'Labels and policies',
          reason: `${explainStorage(error).message} Then drop their files again.`,
        });
        return { labels: null, policies: [], claims: [] };
      },
    );
    return {
      ...report,
      ...changes,
      releaseId: shelf.id,
      waits,
      arrived: arrived.map(({ entry }) => entry.title),
      joined,
      mixture,
      onlyRun,
      ...work,
    };
  });
}

function withImports({ packed, stored }: Shelf, arrived: readonly WaitingImport[]): Shelf {
  const further = arrived
    .map(({ entry }) => entry)
    .filter(({ id }) => !stored.imports.some((own) => own.id === id));
  return new Shelf(packed, { ...stored, imports: [...stored.imports, ...further] });
}

type Changes = Pick<ImportReport, 'newRuns' | 'duplicateCount' | 'duplicates' | 'unmatched'>;

function changesTo(
  { stored }: Shelf,
  { hasRuns, files }: Intake,
  rebuilt: ReadonlyMap<Bucket, Analysed>,
): Changes {
  const changes: Changes = { newRuns: 0, duplicateCount: 0, duplicates: [], unmatched: [] };
  for (const [bucket, { runIds, duplicates, unmatched }] of rebuilt) {
    for (const { message } of unmatched) changes.unmatched.push(message);
    if (!hasRuns) continue;
    const before = stored.tallies[bucket] ?? { runs: 0, duplicates: 0 };
    changes.newRuns += runIds.length - before.runs;
    changes.duplicateCount += duplicates.length - before.duplicates;
    for (const copy of duplicates)
      if (files.has(copy.file) || files.has(copy.keptFile)) changes.duplicates.push(copy);
  }
  return changes;
}

/** Passes on each whole percent only, so that thousands of small files do not flood the page. */
function inSteps(onProgress: (progress: Progress) => void): (progress: Progress) => void {
  let last = '';
  return (progress) => {
    const step = progress.stage + Math.floor(progress.share * 100);
    if (step !== last) onProgress(progress);
    last = step;
  };
}

import type { Problem } from '@/lib/importers/importer';
import { withoutSiteApps } from '@/lib/publish/site-source';
import { describeConflict, mergeReviews } from '@/lib/review/label-file';
import { rowCounter } from '@/lib/store/ceiling';
import { allRowsOf } from '@/lib/store/facts/coded-rows';
import { type Analysed, analyseBuckets, type StartAnalyst } from '@/lib/store/ingest/analyst';
import type { Bucket } from '@/lib/store/ingest/buckets';
import { type Intake, type Progress, takeIn } from '@/lib/store/ingest/intake';
import { Spool } from '@/lib/store/ingest/spool';
import { titleFor } from '@/lib/store/release/naming';
import type { Review } from '@/lib/trace/review';
import { type ChosenFile, sourceFilesOf } from './chosen-files';
import { randomKey } from './database';
import { destinationOf } from './destination';
import { documentsOf } from './documents';
import { savePolicies } from './policies';
import { listReviews, saveReviews } from './reviews';
import { type ReleaseAddress, Shelf } from './shelf';
import { writing } from './writing';

export interface ImportReport {
  /** The release that received the files, or null if none of them could be read. */
  releaseId: string | null;
  newRuns: number;
  /** The release's title, if the new runs now stand beside those of an earlier import. */
  joined: string | null;
  duplicateCount: number;
  duplicates: Analysed['duplicates'];
  additions: Intake['additions'];
  /** Parts that are kept, but match no run yet. */
  unmatched: string[];
  skipped: Problem[];
  /** What became of the labels among the files, if there were any. */
  labels: { added: number; known: number; conflicts: string[] } | null;
  /** The names of the policies among them. */
  policies: string[];
}

/** Adds files to the release given, or starts a local one. Nothing is visible until the last step commits it all. */
export function importFiles(
  chosen: readonly ChosenFile[],
  target: ReleaseAddress | null,
  onProgress: (progress: Progress) => void,
  analysts?: readonly StartAnalyst[],
): Promise<ImportReport> {
  return writing(async () => {
    const id = randomKey();
    const title = titleFor(chosen.map(({ path }) => path));
    const spool = new Spool(documentsOf(id));
    const { files, problems } = await withoutSiteApps(sourceFilesOf(chosen));
    const progress = inSteps(onProgress);
    const intake = await takeIn(files, spool, progress);
    const { additions, skipped } = intake;
    skipped.push(...problems);
    for (const { path, file } of chosen)
      if (!file) skipped.push({ file: path, reason: 'The browser could not open it.' });
    if (intake.policies.length > 0) await savePolicies(intake.policies);
    const report: ImportReport = {
      policies: intake.policies.map(({ name }) => name),
      releaseId: null,
      newRuns: 0,
      joined: null,
      duplicateCount: 0,
      duplicates: [],
      additions,
      unmatched: [],
      skipped,
      labels: intake.reviews.length > 0 ? await importReviews(intake.reviews) : null,
    };
    if (spool.buckets.size === 0) return report;

    const shelf = await destinationOf(intake, target, title);
    const hadRuns = Object.values(shelf.stored.tallies).some((tally) => tally.runs > 0);
    const sourceOf: Shelf['sourceOf'] = async (bucket) => {
      const { packed, chunks } = await shelf.sourceOf(bucket);
      return { packed, chunks: chunks.concat(await spool.chunks(bucket)) };
    };
    const reach = shelf.reachOf(spool.buckets);
    const countRows = rowCounter(shelf.rowsApartFrom(reach));
    const analysing = analyseBuckets(reach, sourceOf, {
      analysts,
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
    await new Shelf(shelf.packed, { ...shelf.stored, imports: [...shelf.stored.imports, added] }).commit(
      rebuilt,
    );
    const changes = changesTo(shelf, intake, rebuilt);
    const joined = hadRuns && changes.newRuns > 0 ? shelf.stored.title : null;
    return { ...report, ...changes, releaseId: shelf.stored.id, joined };
  });
}

type Changes = Pick<ImportReport, 'newRuns' | 'duplicateCount' | 'duplicates' | 'unmatched'>;

function changesTo(
  { stored }: Shelf,
  { hasRuns, files }: Intake,
  rebuilt: ReadonlyMap<Bucket, Analysed>,
): Changes {
  const changes: Changes = { newRuns: 0, duplicateCount: 0, duplicates: [], unmatched: [] };
  for (const [bucket, { runs, duplicates, unmatched }] of rebuilt) {
    for (const { message } of unmatched) changes.unmatched.push(message);
    if (!hasRuns) continue;
    const before = stored.tallies[bucket] ?? { runs: 0, duplicates: 0 };
    changes.newRuns += runs - before.runs;
    changes.duplicateCount += duplicates.length - before.duplicates;
    for (const copy of duplicates)
      if (files.has(copy.file) || files.has(copy.keptFile)) changes.duplicates.push(copy);
  }
  return changes;
}

async function importReviews(incoming: readonly Review[]): Promise<ImportReport['labels']> {
  const { added, known, conflicts } = mergeReviews(await listReviews(), incoming);
  // They came from a file, so there is a copy outside this browser.
  await saveReviews(added, { exported: true });
  return { added: added.length, known, conflicts: conflicts.map(describeConflict) };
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

import type { Problem } from '@/lib/importers/importer';
import { withoutSiteApps } from '@/lib/publish/site-marker';
import { describeConflict, mergeReviews } from '@/lib/review/label-file';
import { assembleBatches, type Batch } from '@/lib/store/ingest/batches';
import { type Intake, type Progress, takeIn } from '@/lib/store/ingest/intake';
import { Spool } from '@/lib/store/ingest/spool';
import { titleFor } from '@/lib/store/release/naming';
import type { Review } from '@/lib/trace/review';
import { randomKey } from './database';
import { destinationOf } from './destination';
import { documentsOf } from './documents';
import { savePolicies } from './policies';
import { listReviews, saveReviews } from './reviews';
import { rebuild, type ReleaseAddress, Shelf } from './shelf';
import { writing } from './writing';

export interface ChosenFile {
  path: string;
  /** Null where the browser would not hand it over. */
  file: Blob | null;
}

export interface ImportReport {
  /** The release that received the files, or null if none of them could be read. */
  releaseId: string | null;
  newRuns: number;
  /** The release's title, if the new runs now stand beside those of an earlier import. */
  joined: string | null;
  duplicateCount: number;
  duplicates: Batch['duplicates'];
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
): Promise<ImportReport> {
  return writing(async () => {
    const id = randomKey();
    const title = titleFor(chosen.map(({ path }) => path));
    const spool = new Spool(documentsOf(id));
    const { files, problems } = await withoutSiteApps(
      chosen.flatMap(({ path, file }) =>
        file ? { path, size: file.size, stream: () => file.stream() } : [],
      ),
    );
    const progress = inSteps(onProgress);
    const intake = await takeIn(files, spool, progress);
    const { additions, skipped, hasRuns, files: read } = intake;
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
    const buckets = new Set(shelf.reachOf(spool.buckets));
    const batches = assembleBatches(buckets, async (bucket) =>
      (await shelf.partsIn(bucket)).concat(await spool.read(bucket)),
    );
    let done = 0;
    const rebuilt = await rebuild(batches, ({ bucket, runs, duplicates, unmatched }) => {
      progress({ stage: 'analysing', share: ++done / buckets.size });
      for (const { message } of unmatched) report.unmatched.push(message);
      if (!hasRuns) return;
      const before = shelf.stored.tallies[bucket] ?? { runs: 0, duplicates: 0 };
      report.newRuns += runs.length - before.runs;
      report.duplicateCount += duplicates.length - before.duplicates;
      for (const copy of duplicates)
        if (read.has(copy.file) || read.has(copy.keptFile)) report.duplicates.push(copy);
    });

    progress({ stage: 'storing', share: 0 });
    await spool.flush();
    const added = { id, title, importedAt: Date.now(), fileCount: read.size, buckets: [...spool.buckets] };
    await new Shelf(shelf.packed, { ...shelf.stored, imports: [...shelf.stored.imports, added] }).commit(
      rebuilt,
    );
    const joined = hadRuns && report.newRuns > 0 ? shelf.stored.title : null;
    return { ...report, releaseId: shelf.stored.id, joined };
  });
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

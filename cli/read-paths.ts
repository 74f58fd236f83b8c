import { basename, resolve } from 'node:path';
import type { FindingCode } from '@/lib/analysis/findings/catalogue';
import type { Problem } from '@/lib/formats/importer';
import { workApplier } from '@/lib/release/ingest/apply-work';
import { batchesIn, type Batch } from '@/lib/release/ingest/batches';
import { mixtureWarning } from '@/lib/release/ingest/mixture';
import { countOf } from '@/lib/text/numbers';
import { groupBy } from '@/lib/text/order';
import { EVERY_RUN } from '@/lib/model/annotation';
import { hasFingerprint } from '@/lib/model/fingerprint';
import { idsOf, type Run } from '@/lib/model/run';
import { EXIT, Failure } from './failure';
import { listFiles } from './files';
import { reviewerMerger } from './same-reviewers';
import { spoolFiles } from './spool-files';
import { showProgress, warn } from './terminal';
import { UnmatchedActs } from './unmatched-acts';
import { UnusedPolicies } from './unused-policies';

export interface ReadOptions {
  strict?: boolean;
  /** With either, the command is a check, which must not pass on part of its input. */
  failOn?: unknown;
  claims?: unknown;
  /** The command's own output and settings, which are not traces. */
  passOver?: readonly string[];
  /** The command itself matches a site's pseudonyms to names. */
  keepPseudonyms?: boolean;
}

/** Findings which say that some of the input was not read as its author meant it. */
const NOTICES = new Set<string>([
  'conflicting_duplicate',
  'conflicting_task',
  'unknown_field',
  'label_fits_nothing',
  'no_messages',
] satisfies FindingCode[]);
const MOST_NOTICES = 20;

/** A folder may hold notes and other programs' files, but a file that was named is meant to be read. */
function mayHoldTraces({ file, cause }: Problem, paths: readonly string[]): boolean {
  if (paths.some((path) => basename(resolve(path)) === file)) return true;
  return cause !== 'foreign' && !/\.(md|txt|log|toml|ini|cfg|ya?ml)$/i.test(file);
}

/** The runs under the PATHs, a bucket at a time, with warnings and a closing count on stderr. */
export async function* readPaths(
  paths: readonly string[],
  { strict, failOn, claims, passOver, keepPseudonyms }: ReadOptions,
): AsyncGenerator<Batch> {
  const { files, problems } = await listFiles(paths, passOver);
  const unopened = problems.find(({ file }) => paths.includes(file));
  if (unopened) throw new Failure(`${unopened.file}: ${unopened.reason}`);
  let percent = -1;
  const { summary, spool } = await spoolFiles(files, (share) => {
    if (percent < (percent = Math.floor(share * 100))) showProgress(`Reading ${percent}%`);
  });
  const skipped = problems.concat(summary.skipped);
  for (const { file, reason } of skipped) warn(`Skipped ${file}: ${reason}`);
  for (const { name } of summary.claims)
    warn(`${name} holds claims, which only \`hoplens tables --claims\` checks.`);
  showProgress('');

  if (!summary.hasRuns) {
    const hint =
      spool.buckets.size + summary.annotations.length + summary.policies.length > 0
        ? ' Reports, task files, labels and policies need the traces that they belong to.'
        : '';
    throw new Failure(`No runs could be read from ${paths.join(', ')}.${hint}`);
  }
  if (strict && skipped.length > 0) {
    throw new Failure(
      `${countOf(skipped.length, 'item')} skipped, and --strict allows none.`,
      EXIT.checkFailed,
    );
  }

  const isCheck = Boolean(failOn ?? claims);
  const notWhole = (file: string): Failure =>
    new Failure(
      `${file} could not be read whole, so nothing was checked. Mend it, or keep it out of the PATHs.`,
    );
  const unread = isCheck && skipped.find((problem) => mayHoldTraces(problem, paths));
  if (unread) throw notWhole(unread.file);
  // A file whose name suggests notes may turn out to hold runs.
  const faulty = new Set(
    isCheck ? skipped.flatMap(({ file, cause }) => (cause === 'foreign' ? [] : file)) : [],
  );

  const applyWork = workApplier(summary.policies, summary.annotations);
  const unmatchedReviews = groupBy(summary.annotations, ({ run_id }) => run_id);
  unmatchedReviews.delete(EVERY_RUN);
  const unusedPolicies = new UnusedPolicies(summary.policies);
  const unmatchedActs = new UnmatchedActs();
  const notices = new Map<string, string>();
  const withWork = (plain: Run): Run => {
    if (plain.source_file !== null && faulty.has(plain.source_file)) throw notWhole(plain.source_file);
    const run = applyWork(plain);
    unusedPolicies.add(run);
    for (const id of idsOf(run))
      if (unmatchedReviews.get(id)?.every(({ fingerprint }) => hasFingerprint(run, fingerprint)))
        unmatchedReviews.delete(id);
    for (const { code, message } of run.findings)
      if (NOTICES.has(code) && !notices.has(message)) notices.set(message, run.id);
    unmatchedActs.add(run);
    return run;
  };

  const mergeReviewers = reviewerMerger(() => batchesIn(spool), applyWork);

  let runs = 0;
  let simulated = 0;
  let duplicates = 0;
  for await (const batch of batchesIn(spool)) {
    runs += batch.runs.length;
    simulated += batch.runs.filter((run) => run.simulated).length;
    duplicates += batch.duplicates.length;
    for (const { code, message } of batch.unmatched) {
      if (isCheck && code === 'part_not_assembled') throw new Failure(`${message} So nothing was checked.`);
      warn(message);
    }
    const worked = batch.runs.map(withWork);
    yield { ...batch, runs: keepPseudonyms ? worked : await mergeReviewers(worked) };
  }
  if (runs === 0) throw new Failure(`No runs could be read from ${paths.join(', ')}.`);
  for (const [message, id] of [...notices].slice(0, MOST_NOTICES)) warn(`${id}: ${message}`);
  if (notices.size > MOST_NOTICES)
    warn(`"hoplens check" lists ${notices.size - MOST_NOTICES} more of these.`);
  for (const { message, voidsCheck } of [...unusedPolicies.problems(), ...unmatchedActs.problems()]) {
    if (failOn && voidsCheck) throw new Failure(`${message} Its limits could not be checked.`);
    warn(message);
  }
  if (unmatchedReviews.size > 0)
    warn(
      `Labels name ${countOf(unmatchedReviews.size, 'run')} that no PATH holds, though another run may have the id.`,
    );
  const mixture = mixtureWarning([{ runs, simulated }]);
  if (mixture) warn(mixture);
  warn(`Read ${countOf(runs, 'run')}; ${countOf(duplicates, 'duplicate')}, ${skipped.length} skipped.`);
}

import { workApplier } from '@/lib/store/ingest/apply-work';
import { assembleBatches, type Batch } from '@/lib/store/ingest/batches';
import { takeIn } from '@/lib/store/ingest/intake';
import { mixtureWarning } from '@/lib/store/ingest/mixture';
import { Spool } from '@/lib/store/ingest/spool';
import { countOf, formatPercent } from '@/lib/text/numbers';
import { EVERY_RUN } from '@/lib/trace/annotation';
import type { Run } from '@/lib/trace/run';
import { chunksOnDisk } from './chunks-on-disk';
import { EXIT, Failure } from './failure';
import { listFiles } from './files';
import { showProgress, warn } from './terminal';
import { UnmatchedActs } from './unmatched-acts';

export interface ReadOptions {
  strict?: boolean;
  /** Fails if a PATH cannot be opened, since what the command writes would pass for the whole. */
  needsEveryPath?: boolean;
  /** The command's own output and settings, which are not traces. */
  passOver?: readonly string[];
}

/** The runs under the PATHs, a bucket at a time, with warnings and a closing count on stderr. */
export async function* readPaths(
  paths: readonly string[],
  { strict, needsEveryPath, passOver }: ReadOptions,
): AsyncGenerator<Batch> {
  const { files, problems } = await listFiles(paths, passOver);
  const unopened = needsEveryPath && problems.find(({ file }) => paths.includes(file));
  if (unopened) throw new Failure(`${unopened.file}: ${unopened.reason} Nothing was written.`);
  const spool = new Spool(chunksOnDisk());
  const intake = await takeIn(files, spool, ({ share }) =>
    showProgress(`Reading ${formatPercent(share, 0)}`),
  );
  const skipped = problems.concat(intake.skipped);
  for (const { file, reason } of skipped) warn(`Skipped ${file}: ${reason}`);
  for (const { name } of intake.claims)
    warn(`${name} holds claims, which only \`hoplens tables --claims\` checks.`);
  showProgress('');

  if (!intake.hasRuns) {
    const hint =
      spool.buckets.size + intake.annotations.length + intake.policies.length > 0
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

  const applyWork = workApplier(intake.policies, intake.annotations);
  const unmatchedReviews = new Set(intake.annotations.map(({ run_id }) => run_id));
  unmatchedReviews.delete(EVERY_RUN);
  const unusedPolicies = new Set(intake.policies.map(({ name }) => name));
  const unmatchedActs = new UnmatchedActs();
  const withWork = (plain: Run): Run => {
    const run = applyWork(plain);
    unusedPolicies.delete(run.boundary?.policy ?? '');
    unmatchedReviews.delete(run.id);
    unmatchedActs.add(run);
    return run;
  };

  let runs = 0;
  let simulated = 0;
  let duplicates = 0;
  for await (const batch of assembleBatches(spool.buckets, (bucket) => spool.read(bucket))) {
    runs += batch.runs.length;
    simulated += batch.runs.filter((run) => run.simulated).length;
    duplicates += batch.duplicates.length;
    for (const { message } of batch.unmatched) warn(message);
    yield { ...batch, runs: batch.runs.map(withWork) };
  }
  for (const name of unusedPolicies) warn(`The policy "${name}" applies to none of these runs.`);
  for (const warning of unmatchedActs.warnings()) warn(warning);
  if (unmatchedReviews.size > 0)
    warn(`Labels name ${countOf(unmatchedReviews.size, 'run')} that no PATH holds.`);
  const mixture = mixtureWarning([{ runs, simulated }]);
  if (mixture) warn(mixture);
  warn(`Read ${countOf(runs, 'run')}; ${countOf(duplicates, 'duplicate')}, ${skipped.length} skipped.`);
}

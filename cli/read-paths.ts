import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { Option } from 'commander';
import { policyFinder, withPolicy } from '@/lib/policy/apply';
import { withReviews } from '@/lib/review/apply';
import type { Engine } from '@/lib/store/engine/engine';
import { loadFacts } from '@/lib/store/engine/load';
import { type CodedRows, codedRowsOf } from '@/lib/store/facts/coded-rows';
import { mergeFacts } from '@/lib/store/facts/encode';
import { assembleBatches, type Batch } from '@/lib/store/ingest/batches';
import type { Bucket } from '@/lib/store/ingest/buckets';
import { takeIn } from '@/lib/store/ingest/intake';
import { mixtureWarning } from '@/lib/store/ingest/mixture';
import { type ChunkStore, Spool } from '@/lib/store/ingest/spool';
import { countOf, formatPercent } from '@/lib/text/numbers';
import { groupBy } from '@/lib/text/order';
import type { Run } from '@/lib/trace/run';
import { EXIT, Failure } from './failure';
import { listFiles, scratchFolder } from './files';
import { showProgress, warn } from './terminal';

export interface ReadOptions {
  strict?: boolean;
  /** Fails if a PATH cannot be opened, since what the command writes would pass for the whole. */
  needsEveryPath?: boolean;
  /** The command's own output and settings, which are not traces. */
  passOver?: readonly string[];
}

export const strictOption = (): Option => new Option('--strict', 'exit 1 if any file or line is skipped');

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
  showProgress('');

  if (!intake.hasRuns) {
    const hint =
      spool.buckets.size + intake.reviews.length + intake.policies.length > 0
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

  const unmatchedReviews = groupBy(intake.reviews, ({ run_id }) => run_id);
  const policyOf = policyFinder(intake.policies);
  const unusedPolicies = new Set(intake.policies.map(({ name }) => name));
  const withWork = (plain: Run): Run => {
    const run = withPolicy(plain, policyOf(plain));
    unusedPolicies.delete(run.boundary?.policy ?? '');
    const reviews = unmatchedReviews.get(run.id) ?? [];
    unmatchedReviews.delete(run.id);
    return withReviews(run, reviews);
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
  if (unmatchedReviews.size > 0)
    warn(`Labels name ${countOf(unmatchedReviews.size, 'run')} that no PATH holds.`);
  const mixture = mixtureWarning([{ runs, simulated }]);
  if (mixture) warn(mixture);
  warn(`Read ${countOf(runs, 'run')}; ${countOf(duplicates, 'duplicate')}, ${skipped.length} skipped.`);
}

/** Runs a job on the public tables of the runs under the PATHs. */
export async function withTablesOf<Result>(
  paths: readonly string[],
  options: ReadOptions,
  job: (engine: Engine) => Promise<Result>,
): Promise<Result> {
  const pieces: CodedRows[] = [];
  for await (const { runs, unmatched } of readPaths(paths, options))
    pieces.push(await codedRowsOf(runs, unmatched));
  // Loaded only here, so that the other commands start without the native library.
  const { openNativeEngine } = await import('@/lib/store/engine/native');
  const engine = await openNativeEngine();
  try {
    await loadFacts(engine, mergeFacts(pieces));
    return await job(engine);
  } finally {
    engine.close();
  }
}

function chunksOnDisk(): ChunkStore {
  const written = new Map<Bucket, string[]>();
  let folder: string | undefined;
  return {
    async write(chunks) {
      const into = (folder ??= scratchFolder());
      const writes = [...chunks].map(async ([bucket, bytes]) => {
        const earlier = written.get(bucket) ?? [];
        const file = join(into, `${bucket}-${earlier.length}`);
        written.set(bucket, [...earlier, file]);
        await writeFile(file, await promisify(gzip)(bytes, { level: 1, chunkSize: 1 << 18 }));
      });
      await Promise.all(writes);
    },
    read: (bucket) => Promise.all((written.get(bucket) ?? []).map((file) => readFile(file))),
  };
}

import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import type { Batch } from '@/lib/release/ingest/batches';
import { type CodedRows, codedRowsOf } from '@/lib/sql/facts/coded-rows';
import { ALL_PASSES, type PassName } from '@/lib/sql/facts/passes';

/** The build puts it beside the command. Run from its source, the command works on one thread. */
const WORKER = new URL('analyse.worker.js', import.meta.url);
const JOBS_A_WORKER = 2;

const SHARING = {
  script: WORKER,
  /** More than two would wait for this thread, which reads for all of them. */
  most: existsSync(WORKER) ? Math.min(availableParallelism() - 1, 2) : 0,
  /** A thread takes a second or two to start and warm up, so it pays only once the work proves longer. */
  afterMs: 2500,
};

export type Job = Parameters<typeof codedRowsOf>;

/** Gives each batch its rows, in order. Long analysis is shared with other threads, a few batches ahead of the reader. */
export async function* withRows(
  batches: AsyncIterable<Batch> | Iterable<Batch>,
  passes: readonly PassName[] = ALL_PASSES,
  { script, most, afterMs } = SHARING,
): AsyncGenerator<Batch & { rows: CodedRows }> {
  const workers: AnalysisWorker[] = [];
  const ahead: Promise<Batch & { rows: CodedRows }>[] = [];
  let spent = 0;
  try {
    for await (const batch of batches) {
      if (passes.length > 0 && spent >= afterMs && workers.length < most)
        workers.push(new AnalysisWorker(script));
      // Lets the workers' answers in.
      await setImmediate();
      const job: Job = [batch.runs.map((run) => ({ ...run, raw: null })), batch.unmatched, passes];
      const start = performance.now();
      const worker = workers.find(({ waiting }) => waiting.length < JOBS_A_WORKER);
      const pending = worker ? worker.analyse(job) : Promise.resolve(await codedRowsOf(...job));
      spent += performance.now() - start;
      const analysed = pending.then((rows) => ({ ...batch, rows }));
      // A failure is thrown when its turn comes.
      analysed.catch(() => undefined);
      ahead.push(analysed);
      if (ahead.length > workers.length * (JOBS_A_WORKER + 1)) yield* ahead.splice(0, 1);
    }
    yield* ahead;
  } finally {
    await Promise.all(workers.map(({ thread }) => thread.terminate()));
  }
}

class AnalysisWorker {
  readonly thread: Worker;
  /** It answers in the order asked. */
  readonly waiting: { resolve(rows: CodedRows): void; reject(error: unknown): void }[] = [];
  private failure: unknown;

  constructor(script: URL) {
    this.thread = new Worker(script);
    this.thread.on('message', (rows: CodedRows) => this.waiting.shift()?.resolve(rows));
    this.thread.on('error', (error) => {
      this.failure = error;
      for (const { reject } of this.waiting) reject(error);
    });
  }

  analyse(job: Job): Promise<CodedRows> {
    return new Promise((resolve, reject) => {
      if (this.failure) throw this.failure;
      this.waiting.push({ resolve, reject });
      this.thread.postMessage(job);
    });
  }
}

import type { Remote } from 'comlink';
import { ENGINE_FILES } from '@/lib/workers/assets';
import type { PoolWorker } from './pool.worker';
import { throttled } from './progress';
import { callWorker, type RunningWorker, startWorker } from '@/lib/workers/worker';

const MOST_WORKERS = 6;
/** After this long with nothing to do, all workers but one give their memory back. */
const IDLE_SECONDS = 20;

export const poolSize = (): number => Math.min(Math.max(navigator.hardwareConcurrency, 2), MOST_WORKERS);

export type PoolTask<Result> = (worker: Remote<PoolWorker>) => Promise<Result>;

let idle: RunningWorker[] = [];
let busy = 0;
let shrinking: ReturnType<typeof setTimeout> | undefined;
const waiting: (() => void)[] = [];

/** Starts workers ahead of their tasks. */
export function warmPool(workers = poolSize()): void {
  while (idle.length + busy < workers) idle.unshift(startWorker(ENGINE_FILES.poolWorker));
  shrinkLater();
}

function shrinkLater(): void {
  clearTimeout(shrinking);
  shrinking = setTimeout(() => {
    for (const { stop } of idle.splice(1)) stop(new Error('It was idle.'));
  }, IDLE_SECONDS * 1000);
}

/** Runs a task on a worker that does nothing else meanwhile, so that aborting can simply end the worker. */
export async function inPool<Result>(task: PoolTask<Result>, signal?: AbortSignal): Promise<Result> {
  // One more than a job is shared among, so that a query never waits for a long import.
  if (busy <= poolSize()) busy++;
  else await new Promise<void>((resume) => waiting.push(resume));
  idle = idle.filter(({ hasEnded }) => !hasEnded());
  let running: RunningWorker | undefined;
  const abort = (): void => running?.stop(signal?.reason as Error);
  try {
    signal?.throwIfAborted();
    running = idle.pop() ?? startWorker(ENGINE_FILES.poolWorker);
    signal?.addEventListener('abort', abort);
    return await callWorker(running, task);
  } finally {
    signal?.removeEventListener('abort', abort);
    if (running) idle.push(running);
    const next = waiting.shift();
    if (next) next();
    else busy--;
    shrinkLater();
  }
}

export interface PoolOptions {
  signal?: AbortSignal;
  onProgress?: (share: number) => void;
}

/**
 * Shares tasks out, and lets others' tasks in between. The first failure ends the rest, so nothing
 * is still being written once it has settled.
 */
export async function allInPool<Result>(
  tasks: readonly PoolTask<Result>[],
  { signal, onProgress }: PoolOptions = {},
): Promise<Result[]> {
  const failure = new AbortController();
  const either = signal ? AbortSignal.any([signal, failure.signal]) : failure.signal;
  const queue = tasks.entries();
  const results: Result[] = [];
  let done = 0;
  const report = onProgress && throttled(onProgress);
  const work = async (): Promise<void> => {
    for (const [at, task] of queue) {
      results[at] = await inPool(task, either);
      report?.(++done / tasks.length);
    }
  };
  await Promise.all(Array.from({ length: poolSize() }, work)).catch((error: unknown) => {
    failure.abort(error);
    throw error;
  });
  return results;
}

export function inGroupsOf<Item>(size: number, items: readonly Item[]): Item[][] {
  const length = Math.ceil(items.length / size);
  return Array.from({ length }, (_, at) => items.slice(at * size, (at + 1) * size));
}

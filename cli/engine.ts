import type { Engine } from '@/lib/sql/engine/engine';
import { loadFacts } from '@/lib/sql/engine/load';
import type { openNativeEngine } from '@/lib/sql/engine/native';
import type { CodedRows } from '@/lib/sql/facts/coded-rows';
import { mergeFacts } from '@/lib/sql/facts/encode';
import type { PassName } from '@/lib/sql/facts/passes';
import { withRows } from './analyse';
import { type ReadOptions, readPaths } from './read-paths';

export async function withNativeEngine<Result>(
  job: (engine: Engine) => Promise<Result>,
  options?: Parameters<typeof openNativeEngine>[0],
): Promise<Result> {
  // Loaded only here, so that the other commands start without the native library.
  const native = await import('@/lib/sql/engine/native');
  const engine = await native.openNativeEngine(options);
  try {
    return await job(engine);
  } finally {
    engine.close();
  }
}

/** Runs a job on the public tables of the runs under the PATHs. */
export async function withTablesOf<Result>(
  paths: readonly string[],
  { passes, ...options }: ReadOptions & { passes?: readonly PassName[] },
  job: (engine: Engine) => Promise<Result>,
): Promise<Result> {
  const pieces: CodedRows[] = [];
  for await (const { rows } of withRows(readPaths(paths, options), passes)) pieces.push(rows);
  return withNativeEngine(async (engine) => {
    await loadFacts(engine, mergeFacts(pieces));
    return job(engine);
  });
}

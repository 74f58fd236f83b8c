import { createAssembler } from '@/lib/importers/assemble';
import type { Part } from '@/lib/importers/importer';
import { groupBy } from '@/lib/text/order';
import type { Run } from '@/lib/trace/run';
import { type Bucket, bucketOfRun, SHARED } from './buckets';

/** One bucket's runs, with the duplicates dropped and the parts that matched no run. */
export type Batch = ReturnType<ReturnType<typeof createAssembler>> & { bucket: Bucket };

/** Batches of runs that were made in code, and so need no assembling. */
export function batchesOf(runs: readonly Run[]): Batch[] {
  const buckets = groupBy(runs, ({ id }) => bucketOfRun(id));
  return [...buckets].map(([bucket, members]) => ({ bucket, runs: members, unmatched: [], duplicates: [] }));
}

/** Assembles buckets one at a time, in a fixed order. */
export async function* assembleBatches(
  buckets: Iterable<Bucket>,
  partsIn: (bucket: Bucket) => Promise<Part[]>,
): AsyncGenerator<Batch> {
  const assemble = createAssembler(await partsIn(SHARED));
  for (const bucket of [...new Set(buckets)].sort()) {
    if (bucket !== SHARED) yield { bucket, ...assemble(await partsIn(bucket)) };
  }
}

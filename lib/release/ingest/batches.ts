import { createAssembler } from '@/lib/formats/assemble';
import type { Part } from '@/lib/formats/importer';
import { groupBy } from '@/lib/text/order';
import type { Run } from '@/lib/model/run';
import { type Bucket, bucketOfRun, linkedBuckets, SHARED } from './buckets';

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
  const shared = await partsIn(SHARED);
  const [assemble, links] = [createAssembler(shared), linkedBuckets(shared)];
  for (const bucket of [...new Set(buckets)].sort()) {
    if (bucket === SHARED) continue;
    const others = await Promise.all(links.get(bucket)?.map(partsIn) ?? []);
    yield { bucket, ...assemble(await partsIn(bucket), others.flat()) };
  }
}

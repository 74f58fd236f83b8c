import { createAssembler } from '@/lib/formats/assemble';
import type { Part } from '@/lib/formats/importer';
import { linkedFamilies } from '@/lib/formats/links';
import type { CodedRows } from '@/lib/sql/facts/coded-rows';
import { groupBy } from '@/lib/text/order';
import type { Run } from '@/lib/model/run';
import { type Bucket, bucketOfFamily, bucketOfRun, SHARED } from './buckets';
import type { Spool } from './spool';

/** One bucket's runs, with the duplicates dropped and the parts that matched no run. */
export type Batch = ReturnType<ReturnType<typeof createAssembler>> & {
  bucket: Bucket;
  /** Its facts, if they have been derived already. */
  rows?: CodedRows;
};

/** Batches of runs that were made in code, and so need no assembling. */
export function batchesOf(runs: readonly Run[]): Batch[] {
  const buckets = groupBy(runs, ({ id }) => bucketOfRun(id));
  return [...buckets].map(([bucket, members]) => ({ bucket, runs: members, unmatched: [], duplicates: [] }));
}

const lentTo = (bucket: Bucket): Bucket => `${bucket}-lent`;
const isLent = (bucket: Bucket): boolean => bucket.endsWith('-lent');

/** Assembles a spool's buckets one at a time, in a fixed order. */
export async function* batchesIn(spool: Spool): AsyncGenerator<Batch> {
  const shared = await spool.read(SHARED);
  const buckets = [...spool.buckets].filter((bucket) => bucket !== SHARED && !isLent(bucket)).sort();
  // A spool may be read more than once.
  if (![...spool.buckets].some(isLent)) await lendLinkedParts(spool, shared);
  const assemble = createAssembler(shared);
  for (const bucket of buckets)
    yield { bucket, ...assemble(await spool.read(bucket), await spool.read(lentTo(bucket))) };
}

/** Copies each family to the buckets that link to it. Most buckets may link to most others, so each is read only once. */
async function lendLinkedParts(spool: Spool, shared: readonly Part[]): Promise<void> {
  const borrowers = new Map<string | null, Set<Bucket>>();
  const lenders = new Set<Bucket>();
  for (const [family, others] of linkedFamilies(shared)) {
    const bucket = bucketOfFamily(family);
    for (const other of others.filter((linked) => bucketOfFamily(linked) !== bucket)) {
      borrowers.set(other, (borrowers.get(other) ?? new Set<Bucket>()).add(bucket));
      lenders.add(bucketOfFamily(other));
    }
  }
  for (const lender of lenders) {
    for (const part of await spool.read(lender))
      for (const bucket of borrowers.get(part.family) ?? []) await spool.add(part, lentTo(bucket));
  }
}

import { type Assembled, createAssembler } from '@/lib/formats/assemble';
import type { Part } from '@/lib/formats/importer';
import { linkedFamilies } from '@/lib/formats/links';
import type { CodedRows } from '@/lib/sql/facts/coded-rows';
import { groupBy } from '@/lib/text/order';
import type { Run } from '@/lib/model/run';
import { type Bucket, bucketOfFamily, bucketOfRun, SHARED } from './buckets';
import type { Spool } from './spool';

/** One bucket's runs, with the duplicates dropped and the parts that matched no run. */
export type Batch = Assembled & {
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
  const loans = [...borrowedFamilies(shared)].flatMap(([bucket, families]) =>
    [...families].map((family) => ({ bucket, family })),
  );
  const borrowers = groupBy(loans, ({ family }): string | null => family);
  for (const lender of new Set(loans.map(({ family }) => bucketOfFamily(family))))
    for (const part of await spool.read(lender))
      for (const { bucket } of borrowers.get(part.family) ?? []) await spool.add(part, lentTo(bucket));
}

/** For each bucket, the families of other buckets that its own link to. */
export type Borrowed = Map<Bucket, Set<string>>;

export function borrowedFamilies(shared: readonly Part[]): Borrowed {
  const borrowed: Borrowed = new Map();
  for (const [family, others] of linkedFamilies(shared)) {
    const bucket = bucketOfFamily(family);
    for (const other of others.filter((one) => bucketOfFamily(one) !== bucket))
      borrowed.set(bucket, (borrowed.get(bucket) ?? new Set<string>()).add(other));
  }
  return borrowed;
}

import type { Part } from '@/lib/formats/importer';
import { linkedFamilies } from '@/lib/formats/links';
import { remembered } from '@/lib/text/remembered';
import { digest, familyOfRun } from '@/lib/model/id';

/**
 * A release is split by family into 256 buckets, the unit in which it is assembled, stored and rebuilt.
 * Only one is in memory at a time, and a late report touches only the buckets of its own runs.
 */
export type Bucket = string;

/** Holds the parts that any family may need, such as task files. */
export const SHARED: Bucket = 'shared';

export const bucketOfFamily = remembered((family): Bucket => digest(family, 2));

export function bucketOfPart(part: Part): Bucket {
  return part.family === null ? SHARED : bucketOfFamily(part.family);
}

export function bucketOfRun(id: string): Bucket {
  return bucketOfFamily(familyOfRun(id));
}

/** For each bucket whose families link to others: the other buckets that hold those. */
export function linkedBuckets(shared: readonly Part[]): Map<Bucket, Bucket[]> {
  const linked = new Map<Bucket, Bucket[]>();
  for (const [family, others] of linkedFamilies(shared)) {
    const bucket = bucketOfFamily(family);
    const all = new Set([bucket, ...(linked.get(bucket) ?? []), ...others.map(bucketOfFamily)]);
    linked.set(bucket, [...all].slice(1));
  }
  return linked;
}

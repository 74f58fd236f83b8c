import type { Part } from '@/lib/formats/importer';
import { remembered } from '@/lib/text/remembered';
import { digest, familyOfRun } from '@/lib/model/id';

/**
 * A release is split by family into 256 buckets, the unit in which it is assembled, stored and rebuilt.
 * Only one is in memory at a time, and a late report touches only the buckets of its own runs.
 */
export type Bucket = string;

/** Holds the parts that any family may need, such as task files. */
export const SHARED: Bucket = 'shared';

/** In a browser: for each file of an import, the buckets that it feeds. */
export const FILE_INDEX: Bucket = 'files';

/** A browser keeps these beside an import's sources, since any change needs them. */
export const PERSISTENT_BUCKETS = [SHARED, FILE_INDEX];

export const bucketOfFamily = remembered((family): Bucket => digest(family, 2));

export function bucketOfPart(part: Part): Bucket {
  return part.family === null ? SHARED : bucketOfFamily(part.family);
}

export function bucketOfRun(id: string): Bucket {
  return bucketOfFamily(familyOfRun(id));
}

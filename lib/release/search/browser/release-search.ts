import type { Segment } from '@/lib/release/search/index/format';
import { readSegments } from '@/lib/release/search/index/packed';
import { searchSegment } from '@/lib/release/search/index/segment-search';
import type { Phrase } from '@/lib/release/search/query';
import { type ReleaseAddress, Shelf, storageKeyOf } from '@/lib/release/browser/shelf';
import { type Bucket, bucketOfRun } from '@/lib/release/ingest/buckets';
import type { PackedRelease } from '@/lib/release/packed/packed';
import { deleteSegments, hasSearchDatabase, readerOf, searchDatabase } from './database';
import { sweepSegments, updateSegments, withIndexLock } from './local-index';
import { cachedReader } from './packed-files';

/** Brings the index in this browser up to date with a release. A packed release's own index needs nothing. */
export async function indexRelease(
  address: ReleaseAddress,
  onProgress: (share: number) => void,
): Promise<void> {
  await sweepSegments();
  await withIndexLock(storageKeyOf(address), async () => {
    const shelf = await Shelf.open(address);
    await updateSegments(shelf, await bucketsHere(shelf), onProgress);
  });
}

/** From now on, this browser indexes a packed release that came without an index. */
export async function adoptRelease(address: ReleaseAddress): Promise<void> {
  await (await searchDatabase()).put('adopted', true, storageKeyOf(address));
}

/** The ids of the runs that hold every phrase, or null if the release has no index. It waits for indexing. */
export async function searchRelease(
  address: ReleaseAddress,
  phrases: readonly Phrase[],
): Promise<string[] | null> {
  const opened = await Shelf.open(address);
  const { packed } = opened;
  const segments = packed && (await packedSegments(packed));
  if (packed && !segments && !(await isAdopted(storageKeyOf(address)))) return null;
  const inPacked = async (): Promise<string[]> =>
    packed && segments
      ? (await Promise.all(segments.map((one) => searchSegment(one, phrases, cachedReader(packed))))).flat()
      : [];
  // This much works where the browser grants neither storage nor locks.
  if (segments && opened.stored.imports.length === 0) return inPacked();

  const { buckets, ids } = await withIndexLock(storageKeyOf(address), async () => {
    const shelf = await Shelf.open(address);
    const buckets = await bucketsHere(shelf);
    const found = (await updateSegments(shelf, buckets)).map((one) =>
      searchSegment(one, phrases, readerOf(one)),
    );
    try {
      return { buckets: new Set(buckets), ids: (await Promise.all(found)).flat() };
    } catch (error) {
      // A damaged index is made afresh by the next try.
      await deleteSegments(storageKeyOf(address));
      throw error;
    }
  });
  return ids.concat((await inPacked()).filter((id) => !buckets.has(bucketOfRun(id))));
}

/** The buckets for which this browser's index speaks, and the packed one does not. */
async function bucketsHere(shelf: Shelf): Promise<Bucket[]> {
  const { packed, stored } = shelf;
  const whole = packed && (await isAdopted(stored.id)) && !(await packedSegments(packed));
  return [...shelf.importedBuckets, ...(whole ? packed.buckets : [])];
}

async function isAdopted(id: string): Promise<boolean> {
  return (await hasSearchDatabase()) && Boolean(await (await searchDatabase()).get('adopted', id));
}

async function packedSegments(packed: PackedRelease): Promise<Segment[] | null> {
  const root = packed.manifest.search;
  return root === null ? null : readSegments(root, cachedReader(packed));
}

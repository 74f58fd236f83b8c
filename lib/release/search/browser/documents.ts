import { type ReleaseAddress, Shelf } from '@/lib/release/browser/shelf';
import { bucketOfRun } from '@/lib/release/ingest/buckets';
import { shardOf } from '@/lib/release/packed/layout';
import { runsInFile } from '@/lib/release/packed/packed';
import type { Run } from '@/lib/model/run';
import { cachedReader } from './packed-files';
import { recent } from '@/lib/tasks/recent';

// Neighbours in the list are mostly of one family, and so share a bucket and a file.
const groups = recent<Run[]>(2);

/** A run's document, for its snippet. */
export async function documentOf(address: ReleaseAddress, id: string): Promise<Run | null> {
  return (await runsAround(await Shelf.open(address), id)).find((run) => run.id === id) ?? null;
}

async function runsAround(shelf: Shelf, id: string): Promise<Run[]> {
  const { packed, stored } = shelf;
  const bucket = bucketOfRun(id);
  if (!packed || shelf.importedBuckets.includes(bucket)) {
    return groups([stored.id, stored.revision, bucket].join(':'), () => shelf.assembledRuns(bucket));
  }
  const file = shardOf(packed.manifest.documents, id)?.file;
  if (!file) return [];
  return groups(file, () => runsInFile(cachedReader(packed), file));
}

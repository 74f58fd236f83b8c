// Where a site keeps things. The page reads this before its scripts have loaded, so it uses no schema.
import { bucketOfRun } from '@/lib/release/ingest/buckets';
import type { DocumentFiles, Shard } from './packed-documents';

/** Each release has a folder in here, named by its id, beside the list of them. */
export const RELEASES_FOLDER = 'releases';
export const CATALOGUE_FILE = 'index.json';
export const MANIFEST_FILE = 'manifest.json';

/** Whether a file's name holds a hash of its content, so that a cached copy is never out of date. */
export function isNamedByContent(path: string): boolean {
  return /[/-][0-9a-f]{16}(-of\d+)?(\.\w+)+$/.test(path);
}

/** The only shard that can hold a run. */
export function shardOf(documents: DocumentFiles, id: string): Shard | undefined {
  return documents[bucketOfRun(id)]?.findLast(({ from }) => from <= id);
}

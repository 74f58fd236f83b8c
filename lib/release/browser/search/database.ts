import type { DBSchema } from 'idb';
import { INDEX_VERSION, type Segment } from '@/lib/search/index/format';
import { allOrNone, keysUnder } from '@/lib/release/browser/database';
import { lazyDatabase } from '@/lib/release/browser/lazy-database';
import type { Bytes } from '@/lib/io/gzip';
import type { Bucket } from '@/lib/release/ingest/buckets';
import type { ReadFile } from '@/lib/io/data-files';

/** All of it is derived, so each version of the index has a database of its own and nothing is ever upgraded. */
const nameOf = (version: number): string => `hoplens-search-${version}`;

export interface StoredSegment extends Segment {
  release: string;
  /** The last of its buckets. */
  key: Bucket;
  /** By bucket, the runs and the words that it was made of. */
  stamps: Record<Bucket, string>;
}

interface Schema extends DBSchema {
  segments: { key: [release: string, segment: string]; value: StoredSegment };
  files: { key: [release: string, segment: string, file: string]; value: Bytes };
}

export const searchDatabase = lazyDatabase<Schema>(nameOf(INDEX_VERSION), 1, (created) => {
  created.createObjectStore('segments', { keyPath: ['release', 'key'] });
  created.createObjectStore('files');
  for (let older = 1; older < INDEX_VERSION; older++) indexedDB.deleteDatabase(nameOf(older));
});

/** Looks without making one. */
export async function hasSearchDatabase(): Promise<boolean> {
  try {
    return (await indexedDB.databases()).some(({ name }) => name === nameOf(INDEX_VERSION));
  } catch {
    // The browser grants no storage.
    return false;
  }
}

export async function saveSegment(segment: StoredSegment, files: ReadonlyMap<string, Bytes>): Promise<void> {
  const transaction = (await searchDatabase()).transaction(['segments', 'files'], 'readwrite');
  await allOrNone(transaction, [
    () => transaction.objectStore('segments').put(segment),
    ...[...files].map(
      ([file, bytes]) =>
        () =>
          transaction.objectStore('files').put(bytes, [segment.release, segment.key, file]),
    ),
  ]);
}

export async function segmentsOf(release: string): Promise<StoredSegment[]> {
  return (await searchDatabase()).getAll('segments', keysUnder(release));
}

/** Deletes one segment of a release, or all. */
export async function deleteSegments(...prefix: [release: string, segment?: string]): Promise<void> {
  const transaction = (await searchDatabase()).transaction(['segments', 'files'], 'readwrite');
  const range = keysUnder(...prefix.flatMap((part) => part ?? []));
  await Promise.all([
    transaction.done,
    transaction.objectStore('segments').delete(range),
    transaction.objectStore('files').delete(range),
  ]);
}

export function readerOf({ release, key }: StoredSegment): ReadFile {
  return async (file) => {
    const bytes = await (await searchDatabase()).get('files', [release, key, file]);
    if (!bytes) throw new Error("A part of the search index is missing from this browser's storage.");
    return bytes;
  };
}

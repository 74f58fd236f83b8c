import { gzip } from '@/lib/release/gzip';
import type { ChunkStore } from '@/lib/release/ingest/spool';
import { database, keysUnder } from './database';

/** One import's documents. */
export function documentsOf(importId: string): ChunkStore {
  let chunk = 0;
  return {
    async write(chunks) {
      const gzipped = [];
      for (const [bucket, bytes] of chunks) gzipped.push([bucket, await gzip(bytes)] as const);
      const { store, done } = (await database()).transaction('documents', 'readwrite');
      const puts = gzipped.map(([bucket, bytes]) => store.put(bytes, [importId, bucket, chunk++]));
      await Promise.all([done, ...puts]);
    },
    clear: async () => (await database()).delete('documents', keysUnder(importId)),
    read: async (bucket) => (await database()).getAll('documents', keysUnder(importId, bucket)),
  };
}

/** Deletes the documents that no release lists: those of removed, failed and cancelled imports. */
export async function sweepDocuments(): Promise<void> {
  const transaction = (await database()).transaction(['releases', 'documents'], 'readwrite');
  const documents = transaction.objectStore('documents');
  const releases = await transaction.objectStore('releases').getAll();
  const orphans = new Set((await documents.getAllKeys()).map(([importId]) => importId));
  for (const { id } of releases.flatMap((release) => release.imports)) orphans.delete(id);
  await Promise.all([transaction.done, ...[...orphans].map((id) => documents.delete(keysUnder(id)))]);
}

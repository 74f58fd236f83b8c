import type { Part } from '@/lib/formats/importer';
import { gzip } from '@/lib/io/gzip';
import type { Bucket } from '@/lib/release/ingest/buckets';
import { type ChunkStore, readChunks } from '@/lib/release/ingest/spool';
import { allOrNone, database, keysUnder, type StoredImport } from './database';

/** Where one of an import's `readers` keeps its parts. Each has chunk numbers of its own. */
export function partStore(importId: string, reader: number, readers: number): ChunkStore {
  const written: [string, Bucket, number][] = [];
  return {
    async write(chunks) {
      const gzipped = [];
      for (const [bucket, bytes] of chunks) gzipped.push([bucket, await gzip(bytes)] as const);
      const transaction = (await database()).transaction('documents', 'readwrite');
      const puts = gzipped.map(([bucket, bytes]) => {
        const key: (typeof written)[number] = [importId, bucket, reader + readers * written.length];
        written.push(key);
        return () => transaction.store.put(bytes, key);
      });
      await allOrNone(transaction, puts);
    },
    async clear() {
      const { store, done } = (await database()).transaction('documents', 'readwrite');
      await Promise.all([done, ...written.splice(0).map((key) => store.delete(key))]);
    },
    async read(bucket) {
      const { store } = (await database()).transaction('documents');
      const chunks = await Promise.all(written.flatMap((key) => (key[1] === bucket ? store.get(key) : [])));
      return chunks.filter((chunk) => chunk !== undefined);
    },
  };
}

/** What these imports hold of a bucket, as their sources gave it. */
export async function readStoredParts(imports: readonly StoredImport[], bucket: Bucket): Promise<Part[]> {
  const opened = await database();
  const holders = imports.filter(({ buckets }) => buckets.includes(bucket));
  const chunks = await Promise.all(
    holders.map(({ id }) => opened.getAll('documents', keysUnder(id, bucket))),
  );
  return readChunks(chunks.flat());
}

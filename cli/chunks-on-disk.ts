import { openSync, readSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Bucket } from '@/lib/release/ingest/buckets';
import type { ChunkStore } from '@/lib/release/ingest/spool';
import { scratchFolder } from './files';

/** One temporary file, only ever added to. Compressing it would take longer than parsing what it holds. */
export function chunksOnDisk(): ChunkStore {
  const written = new Map<Bucket, { start: number; length: number }[]>();
  let file: number | undefined;
  let end = 0;
  return {
    async write(chunks) {
      file ??= openSync(join(scratchFolder(), 'parts'), 'a+');
      for (const [bucket, bytes] of chunks) {
        writeFileSync(file, bytes);
        written.set(bucket, [...(written.get(bucket) ?? []), { start: end, length: bytes.length }]);
        end += bytes.length;
      }
    },
    clear: async () => written.clear(),
    read: async (bucket) =>
      (written.get(bucket) ?? []).map(({ start, length }) => {
        const bytes = new Uint8Array(length);
        if (readSync(file as number, bytes, 0, length, start) < length)
          throw new Error('A temporary file was cut short.');
        return bytes;
      }),
  };
}

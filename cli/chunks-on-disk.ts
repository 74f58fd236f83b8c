import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import type { Bucket } from '@/lib/release/ingest/buckets';
import type { ChunkStore } from '@/lib/release/ingest/spool';
import { scratchFolder } from './files';

export function chunksOnDisk(): ChunkStore {
  const written = new Map<Bucket, string[]>();
  let folder: string | undefined;
  return {
    async write(chunks) {
      const into = (folder ??= scratchFolder());
      const writes = [...chunks].map(async ([bucket, bytes]) => {
        const earlier = written.get(bucket) ?? [];
        const file = join(into, `${bucket}-${earlier.length}`);
        written.set(bucket, [...earlier, file]);
        await writeFile(file, await promisify(gzip)(bytes, { level: 1, chunkSize: 1 << 18 }));
      });
      await Promise.all(writes);
    },
    clear: async () => written.clear(),
    read: (bucket) => Promise.all((written.get(bucket) ?? []).map((file) => readFile(file))),
  };
}

import { existsSync, openSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { SourceFile } from '@/lib/formats/source';
import type { Bucket } from '@/lib/release/ingest/buckets';
import { readFiles, type ReadSummary } from '@/lib/release/ingest/read-files';
import { inShares, joinSummaries } from '@/lib/release/ingest/shares';
import { type ChunkStore, Spool } from '@/lib/release/ingest/spool';
import { type DiskFile, diskFile, scratchFolder, sliceOf } from './files';

/** The build puts it beside the command. Run from its source, the command works on one thread. */
const WORKER = new URL('read.worker.js', import.meta.url);

const SHARING = {
  script: WORKER,
  most: existsSync(WORKER) ? Math.min(availableParallelism(), 4) : 1,
  /** A thread takes as long to start and warm up as it then takes to read this much. */
  leastBytes: 40e6,
};

/** Where each bucket's chunks lie in temporary files. */
type Extents = Map<Bucket, { file: string; start: number; end: number }[]>;

export interface Share {
  files: DiskFile[];
  /** The temporary file for their parts. */
  into: string;
}

type ReadShare = { summary: ReadSummary; extents: Extents };

/** Reads files into a spool on disk. Many are shared with other threads, and this one reports on its own share. */
export async function spoolFiles(
  files: readonly (SourceFile & Partial<DiskFile>)[],
  onProgress: (share: number) => void,
  { script, most, leastBytes } = SHARING,
): Promise<{ summary: ReadSummary; spool: Spool }> {
  const bytes = files.reduce((sum, { size }) => sum + size, 0);
  const readers = files.every(({ location }) => location) ? Math.floor(bytes / leastBytes) : 1;
  const [own = [], ...others] = inShares(files, Math.max(Math.min(readers, most), 1), ({ size }) => size);
  const threads = others.map((share) => {
    const files = (share as DiskFile[]).map(({ path, size, location, passOver }) => ({
      path,
      size,
      location,
      passOver,
    }));
    return new Worker(script, { workerData: { files, into: temporaryFile() } satisfies Share });
  });
  const extents: Extents = new Map();
  const spool = new Spool(chunksOnDisk(extents, temporaryFile));
  try {
    const [summary, ...shares] = await Promise.all([
      readFiles(own, spool, onProgress),
      ...threads.map(async (thread) => (await once(thread, 'message'))[0] as ReadShare),
    ]);
    for (const [bucket, more] of shares.flatMap((share) => [...share.extents])) {
      extents.set(bucket, [...(extents.get(bucket) ?? []), ...more]);
      spool.buckets.add(bucket);
    }
    return { summary: joinSummaries([summary, ...shares.map((share) => share.summary)]), spool };
  } finally {
    await Promise.all(threads.map((thread) => thread.terminate()));
  }
}

/** What another thread does. */
export async function readShare({ files, into }: Share): Promise<ReadShare> {
  const extents: Extents = new Map();
  const spool = new Spool(chunksOnDisk(extents, () => into));
  const summary = await readFiles(files.map(diskFile), spool);
  await spool.flush();
  return { summary, extents };
}

const temporaryFile = (): string => join(scratchFolder(), 'parts');

/** One file, only ever added to. Compressing it would take longer than parsing what it holds. */
function chunksOnDisk(extents: Extents, name: () => string): ChunkStore {
  let [file, descriptor, end] = ['', 0, 0];
  return {
    async write(chunks) {
      if (!file) descriptor = openSync((file = name()), 'a');
      for (const [bucket, bytes] of chunks) {
        writeFileSync(descriptor, bytes);
        extents.set(bucket, [
          ...(extents.get(bucket) ?? []),
          { file, start: end, end: (end += bytes.length) },
        ]);
      }
    },
    clear: async () => extents.clear(),
    read: async (bucket) =>
      (extents.get(bucket) ?? []).map(({ file, start, end }) => {
        const bytes = sliceOf(file, start, end);
        if (bytes.length < end - start) throw new Error('A temporary file was cut short.');
        return bytes;
      }),
  };
}

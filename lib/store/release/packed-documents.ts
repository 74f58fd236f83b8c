import { z } from 'zod';
import { gzipLines } from '@/lib/store/gzip';
import type { Batch } from '@/lib/store/ingest/batches';
import type { Run } from '@/lib/trace/run';
import { dataFile, type StoreFile } from './data-files';

// Trace text shrinks about fivefold, so opening a run downloads some 100 kB.
const SHARD_CHARACTERS = 500_000;

/** By bucket: gzipped Hoplens JSON Lines, each with the first run id that it holds. */
export const documentFilesSchema = z.record(
  z.string(),
  z.array(z.object({ from: z.string(), file: dataFile })),
);

export type DocumentFiles = z.infer<typeof documentFilesSchema>;

export class DocumentsPacker {
  private readonly files: DocumentFiles = {};

  constructor(private readonly store: StoreFile) {}

  async add({ bucket, runs }: Batch): Promise<void> {
    for (const { from, lines } of shardsOf(runs)) {
      const file = await this.store('runs/', 'jsonl', await gzipLines(lines));
      (this.files[bucket] ??= []).push({ from, file });
    }
  }

  async finish(): Promise<DocumentFiles> {
    return this.files;
  }
}

interface Shard {
  from: string;
  lines: string[];
  size: number;
}

function shardsOf(runs: readonly Run[]): Shard[] {
  const shards: Shard[] = [];
  for (const run of runs.toSorted((a, b) => (a.id < b.id ? -1 : 1))) {
    const line = JSON.stringify(run);
    const open = shards.at(-1);
    if (open && open.size + line.length <= SHARD_CHARACTERS) {
      open.lines.push(line);
      open.size += line.length;
    } else {
      shards.push({ from: run.id, lines: [line], size: line.length });
    }
  }
  return shards;
}

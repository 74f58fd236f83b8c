import { z } from 'zod';
import { type Facts, factsOf, mergeFacts } from '@/lib/store/facts/encode';
import { TABLE_NAMES } from '@/lib/store/facts/schema';
import { gunzip, gzip } from '@/lib/store/gzip';
import type { Batch } from '@/lib/store/ingest/batches';
import { dataFile, type ReadFile, type StoreFile } from './data-files';

/** By table: gzipped Arrow IPC streams. */
export const factFilesSchema = z.record(z.string(), dataFile);

export type FactFiles = z.infer<typeof factFilesSchema>;

export class FactsPacker {
  private readonly pieces: Facts[] = [];

  constructor(private readonly store: StoreFile) {}

  async add({ runs, unmatched }: Batch): Promise<void> {
    this.pieces.push(await factsOf(runs, unmatched));
  }

  async finish(): Promise<FactFiles> {
    const files: FactFiles = {};
    for (const [table, stream] of Object.entries(await mergeFacts(this.pieces))) {
      files[table] = await this.store(`facts/${table}-`, 'arrow', await gzip(stream));
    }
    return files;
  }
}

export async function unpackFacts(files: FactFiles, read: ReadFile): Promise<Facts> {
  const facts: Facts = {};
  await Promise.all(
    TABLE_NAMES.map(async (table) => {
      const file = files[table];
      if (file) facts[table] = await gunzip(await read(file));
    }),
  );
  return facts;
}

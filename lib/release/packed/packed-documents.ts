import * as z from 'zod';
import { rawRecordLine } from '@/lib/formats/raw-records';
import { encodeLines, gzipLines } from '@/lib/io/gzip';
import type { Batch } from '@/lib/release/ingest/batches';
import { compareText } from '@/lib/text/order';
import { familyOfRun } from '@/lib/model/id';
import { RUNS_FOLDER } from '@/lib/model/release';
import type { Run } from '@/lib/model/run';
import { dataFile, type StoreFile } from '@/lib/io/data-files';

export const SHARD_CHARACTERS = 500_000;
// Trace text shrinks about fivefold. Text that shrinks less must not make its neighbours dear to open.
const SHARD_BYTES = 190_000;

/** A file of raw records may be so many times as long, since few are ever opened. */
const RAW_RATIO = 10;

const shardSchema = z.object({
  /** No id in it sorts before this, and every id in the shard before it does. */
  from: z.string(),
  /** Gzipped Hoplens JSON Lines. */
  file: dataFile,
  /** The raw records of its runs, if any are kept. Hoplens 0.1.0 left them in the runs. */
  raw: dataFile.optional(),
  /** It holds one run, which is longer than a shard should be. */
  long: z.literal(true).optional(),
  /** The families of the other ids that its runs answer to. Whole ids would swell the manifest. */
  aliases: z.array(z.string()).optional(),
});

/** By bucket, in the order of their ids. */
export const documentFilesSchema = z.record(z.string(), z.array(shardSchema));

export type Shard = z.infer<typeof shardSchema>;
export type DocumentFiles = z.infer<typeof documentFilesSchema>;

interface Line {
  from: string;
  text: string;
  id: string;
  raw: string | null;
  aliases: string[];
}

type Lines = [Line, ...Line[]];

export class DocumentsPacker {
  readonly files: DocumentFiles = {};

  /** Local files never travel, and so are not compressed. */
  constructor(
    private readonly store: StoreFile,
    private readonly options = { isLocal: false },
  ) {}

  async add({ bucket, runs }: Batch): Promise<void> {
    const shards = await Promise.all(inGroups(linesOf(runs)).map((lines) => this.write(lines)));
    if (shards.length > 0) this.files[bucket] = shards.flat();
  }

  private async write(lines: Lines): Promise<Shard[]> {
    const { isLocal } = this.options;
    const bytes = await (isLocal ? encodeLines : gzipLines)(lines.map(({ text }) => text));
    if (!isLocal && bytes.length > SHARD_BYTES && lines.length > 1) {
      const middle = lines.length >> 1;
      const halves = [lines.slice(0, middle), lines.slice(middle)] as Lines[];
      return (await Promise.all(halves.map((half) => this.write(half)))).flat();
    }
    const [{ from, text }] = lines;
    const file = await this.store(RUNS_FOLDER, 'jsonl', bytes);
    const records = lines.flatMap(({ id, raw }) => (raw === null ? [] : rawRecordLine(id, file, raw)));
    const aliases = [...new Set(lines.flatMap((line) => line.aliases))];
    return [
      {
        from,
        file,
        ...(records.length > 0 && {
          raw: await this.store(`${RUNS_FOLDER}raw-`, 'jsonl', await gzipLines(records)),
        }),
        ...(text.length > SHARD_CHARACTERS && { long: true }),
        ...(aliases.length > 0 && { aliases }),
      },
    ];
  }
}

function linesOf(runs: readonly Run[]): Line[] {
  return runs
    .toSorted((a, b) => compareText(a.id, b.id))
    .map((run, at, sorted) => ({
      from: prefixAfter(sorted[at - 1]?.id ?? '', run.id),
      text: JSON.stringify({ ...run, raw: null }),
      id: run.id,
      raw: run.raw === null ? null : JSON.stringify(run.raw),
      aliases: run.aliases?.map(familyOfRun) ?? [],
    }));
}

/** The shortest start of an id that sorts after the one before it. Whole ids would double a large manifest. */
function prefixAfter(previous: string, id: string): string {
  let length = 1;
  while (length < id.length && id[length - 1] === previous[length - 1]) length++;
  return id.slice(0, length);
}

function inGroups(lines: readonly Line[]): Lines[] {
  const groups: Lines[] = [];
  let size = 0;
  for (const line of lines) {
    const open = groups.at(-1);
    const length = Math.max(line.text.length, (line.raw?.length ?? 0) / RAW_RATIO);
    size += length;
    if (open && size <= SHARD_CHARACTERS) open.push(line);
    else {
      groups.push([line]);
      size = length;
    }
  }
  return groups;
}

import * as z from 'zod';
import { rowCounter } from '@/lib/release/ceiling';
import { type CodedColumn, codedColumn, fromArrow, toArrow } from '@/lib/sql/facts/arrow';
import { allRowsOf, type CodedRows, codedRowsOf, type Value } from '@/lib/sql/facts/coded-rows';
import { type Facts, mergeFacts } from '@/lib/sql/facts/encode';
import { TABLE_NAMES, type TableName } from '@/lib/sql/facts/schema';
import { type Bytes, gunzip, gunzipJson, gzip, gzipLines } from '@/lib/io/gzip';
import type { Batch } from '@/lib/release/ingest/batches';
import { dataFile, readDecoded, type ReadFile, type StoreFile } from '@/lib/io/data-files';

/**
 * By table: gzipped Arrow IPC streams. Ids do not compress, so only `runs` spells them out. Elsewhere `run_id`
 * holds the number of rows of `runs` to step on by, or null for a row of no run.
 */
export const factFilesSchema = z.record(z.string(), dataFile);

export type FactFiles = z.infer<typeof factFilesSchema>;

export class FactsPacker {
  rowCount = 0;
  /** The values wait as gzipped JSON, since the heap grows to twice or more of what it holds. */
  private readonly waiting: { values: Bytes; tables: CodedRows['tables'] }[] = [];
  private readonly countRows = rowCounter();

  constructor(private readonly store: StoreFile) {}

  async add({ runs, unmatched, rows }: Batch): Promise<void> {
    const piece = rows ?? (await codedRowsOf(runs, unmatched));
    this.rowCount = this.countRows(allRowsOf(piece));
    this.waiting.push({ values: await gzipLines([JSON.stringify(piece.values)]), tables: piece.tables });
  }

  async finish(): Promise<FactFiles> {
    const pieces: CodedRows[] = [];
    for (const { values, tables } of this.waiting.splice(0))
      pieces.push({ values: (await gunzipJson(values)) as Value[], tables });
    const rowOf = new Map<Value, number>();
    const files: FactFiles = {};
    // A table at a time, `runs` first, so that the facts are never in memory twice.
    for (const table of TABLE_NAMES) {
      const facts = mergeFacts(pieces, [table]);
      for (const { tables } of pieces) tables[table] = undefined;
      idsIn(facts).forEach((id, row) => rowOf.set(id, row));
      const stream = recodeIds(facts, (ids) => stepsOf(ids, rowOf))[table];
      if (stream) files[table] = await this.store(`facts/${table}-`, 'arrow', await gzip(stream));
    }
    return files;
  }
}

/** Always with `runs`, which holds the ids of all. */
export async function unpackFacts(
  files: FactFiles,
  read: ReadFile,
  wanted: readonly TableName[] = TABLE_NAMES,
): Promise<Facts> {
  const named = [...new Set<TableName>(['runs', ...wanted])].flatMap((table) =>
    files[table] ? [[table, files[table]] as const] : [],
  );
  const streams = named.map(
    async ([table, file]) => [table, await readDecoded(read, file, streamIn)] as const,
  );
  const facts: Facts = Object.fromEntries(await Promise.all(streams));
  const { values } = codedColumn([null, ...idsIn(facts)], new Int32Array(), 'VARCHAR');
  return recodeIds(facts, (steps) => ({ values, codes: rowsAfter(steps) }));
}

async function streamIn(bytes: Bytes): Promise<Bytes> {
  const stream = await gunzip(bytes);
  // An empty download would otherwise pass for a table without rows.
  if (stream[0] !== 0xff) throw new Error('An Arrow stream starts with its continuation mark.');
  return stream;
}

/** No two runs share an id, so the distinct ids stand in the order of the rows. */
function idsIn({ runs }: Facts): Value[] {
  return runs ? [...(fromArrow(runs).run_id as CodedColumn).values] : [];
}

function recodeIds(facts: Facts, recode: (column: CodedColumn) => CodedColumn): Facts {
  const recoded = (Object.entries(facts) as [TableName, Bytes][]).map(([table, stream]) => {
    if (table === 'runs') return [table, stream];
    const columns = fromArrow(stream);
    return [table, toArrow({ ...columns, run_id: recode(columns.run_id as CodedColumn) })];
  });
  return Object.fromEntries(recoded) as Facts;
}

function stepsOf({ values, codes }: CodedColumn, rowOf: ReadonlyMap<Value, number>): CodedColumn {
  const rows = Array.from(values, (id) => rowOf.get(id));
  const distinct = new Map<Value, number>();
  let last = 0;
  const steps = new Int32Array(codes).map((code) => {
    const row = rows[code];
    const step = row === undefined ? null : row - last;
    last = row ?? last;
    if (!distinct.has(step)) distinct.set(step, distinct.size);
    return distinct.get(step) as number;
  });
  return codedColumn([...distinct.keys()], steps, 'INTEGER');
}

/** Counts rows from 1, and keeps 0 for no run. */
function rowsAfter({ values, codes }: CodedColumn): Int32Array {
  const steps = [...values];
  let row = 1;
  return new Int32Array(codes).map((code) => (steps[code] === null ? 0 : (row += steps[code] as number)));
}

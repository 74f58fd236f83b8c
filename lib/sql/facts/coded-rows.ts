import type { Finding, Run } from '@/lib/model/run';
import { ALL_PASSES, type PassName } from './passes';
import { rowsAfter } from './rows';
import { columnsOf, type Rows, TABLE_NAMES, type TableName } from './schema';

export type Value = string | number | boolean | null;

/** The facts of a few runs, in a form that is small and quick to copy: each cell is an index into `values`. */
export interface CodedRows {
  values: Value[];
  /** Row after row. A table without rows is left out. */
  tables: Partial<Record<TableName, Uint16Array | Uint32Array>>;
}

/** Base facts and the rows of these passes: by default, of all. */
export async function codedRowsOf(
  runs: readonly Run[],
  unmatched: readonly Finding[] = [],
  passes: readonly PassName[] = ALL_PASSES,
): Promise<CodedRows> {
  const coder = new RowCoder();
  for (const run of runs) coder.add(await rowsAfter(run, passes));
  coder.add({ findings: unmatched.map((finding) => ({ run_id: null, ...finding })) });
  return coder.finish();
}

export function rowCountOf({ tables }: CodedRows, table: TableName): number {
  return (tables[table]?.length ?? 0) / columnsOf(table).length;
}

export function allRowsOf(piece: CodedRows): number {
  return TABLE_NAMES.reduce((rows, table) => rows + rowCountOf(piece, table), 0);
}

class RowCoder {
  private readonly codes = new Map<Value, number>();
  private readonly tables = TABLE_NAMES.map((table) => ({
    table,
    names: columnsOf(table).map(([name]) => name),
    cells: [] as number[],
  }));

  add(rows: Partial<Rows>): void {
    for (const { table, names, cells } of this.tables) {
      for (const row of (rows[table] ?? []) as Record<string, Value>[]) {
        for (const name of names) cells.push(this.codeOf(row[name] ?? null));
      }
    }
  }

  finish(): CodedRows {
    const Cells = this.codes.size <= 2 ** 16 ? Uint16Array : Uint32Array;
    const filled = this.tables.filter(({ cells }) => cells.length > 0);
    return {
      // A piece cut from a long text would otherwise keep all of that text in memory.
      values: structuredClone([...this.codes.keys()]),
      tables: Object.fromEntries(filled.map(({ table, cells }) => [table, new Cells(cells)])),
    };
  }

  private codeOf(value: Value): number {
    let code = this.codes.get(value);
    if (code === undefined) this.codes.set(value, (code = this.codes.size));
    return code;
  }
}

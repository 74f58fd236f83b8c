import type { Bytes } from '@/lib/io/gzip';
import { type CodedColumn, codedColumn, toArrow } from './arrow';
import { type CodedRows, rowCountOf, type Value } from './coded-rows';
import { columnsOf, type ColumnType, TABLE_NAMES, type TableName } from './schema';

/** Each table's rows as an Arrow IPC stream. A table without rows is left out. */
export type Facts = Partial<Record<TableName, Bytes>>;

/** DuckDB takes one long stream far faster than hundreds of short ones. */
export function mergeFacts(pieces: readonly CodedRows[], wanted: readonly TableName[] = TABLE_NAMES): Facts {
  const facts: Facts = {};
  for (const table of wanted) {
    if (pieces.every(({ tables }) => !tables[table])) continue;
    const columns = columnsOf(table).map(([name, { type }], at) => [
      name,
      mergeColumn(pieces, table, at, type),
    ]);
    facts[table] = toArrow(Object.fromEntries(columns) as Record<string, CodedColumn>);
  }
  return facts;
}

function mergeColumn(
  pieces: readonly CodedRows[],
  table: TableName,
  at: number,
  type: ColumnType,
): CodedColumn {
  const width = columnsOf(table).length;
  const codes = new Int32Array(pieces.reduce((rows, piece) => rows + rowCountOf(piece, table), 0));
  const distinct = new Map<Value, number>();
  // From a piece's codes to the column's, so that a value is looked up once a piece and not once a row.
  const recoded = new Int32Array(pieces.reduce((most, { values }) => Math.max(most, values.length), 0));
  let row = 0;
  for (const { values, tables } of pieces) {
    const cells = tables[table] ?? [];
    recoded.fill(-1, 0, values.length);
    for (let cell = at; cell < cells.length; cell += width) {
      const own = cells[cell] as number;
      if (recoded[own] === -1) {
        const value = values[own] ?? null;
        if (!distinct.has(value)) distinct.set(value, distinct.size);
        recoded[own] = distinct.get(value) as number;
      }
      codes[row++] = recoded[own] as number;
    }
  }
  return codedColumn([...distinct.keys()], codes, type);
}

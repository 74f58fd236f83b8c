import {
  batchType,
  bool,
  Column,
  columnFromArray,
  type DataType,
  dictionary,
  float64,
  int32,
  tableFromColumns,
  tableFromIPC,
  tableToIPC,
  uint16,
  uint8,
  utf8,
} from '@uwdata/flechette';
import type { Bytes } from '@/lib/io/gzip';
import type { Value } from './coded-rows';
import type { ColumnType } from './schema';

export type Codes = Uint8Array | Uint16Array | Int32Array;

/** A column as its distinct values, and for each row an index into them. */
export interface CodedColumn {
  values: Column<Value>;
  codes: Codes;
}

export type CodedTable = Record<string, CodedColumn>;

/** Flechette builds and reads these, but does not export their class. */
type DictionaryBatch = Column<Value>['data'][number] & { dictionary: Column<Value> };

const ARROW_TYPES: Record<ColumnType, () => DataType> = {
  VARCHAR: utf8,
  INTEGER: int32,
  DOUBLE: float64,
  BOOLEAN: bool,
};

export function codedColumn(values: Value[], codes: Int32Array, type: ColumnType): CodedColumn {
  const Narrowest =
    values.length <= 2 ** 8 ? Uint8Array : values.length <= 2 ** 16 ? Uint16Array : Int32Array;
  return { values: columnFromArray(values, ARROW_TYPES[type]()), codes: new Narrowest(codes) };
}

/** An Arrow IPC stream of dictionary columns, which DuckDB takes without a string being copied for each row. */
export function toArrow(table: CodedTable): Bytes {
  const columns = Object.entries(table).map(([name, { values, codes }]): [string, Column<Value>] => {
    const indices = codes instanceof Uint8Array ? uint8() : codes instanceof Uint16Array ? uint16() : int32();
    const type = dictionary(values.type, indices);
    const Batch = batchType(type) as new (parts: object) => DictionaryBatch;
    const parts = { length: codes.length, nullCount: 0, type, validity: new Uint8Array(), values: codes };
    // `setDictionary` would decode every value.
    return [name, new Column([Object.assign(new Batch(parts), { dictionary: values })])];
  });
  return tableToIPC(tableFromColumns(columns), { format: 'stream' }) as Bytes;
}

/** Reads what `toArrow` wrote. */
export function fromArrow(stream: Uint8Array): CodedTable {
  const { names, children } = tableFromIPC(stream);
  return Object.fromEntries(
    children.map(({ data }, at) => {
      const batch = data[0] as DictionaryBatch;
      return [names[at], { values: batch.dictionary, codes: batch.values as Codes }];
    }),
  ) as CodedTable;
}

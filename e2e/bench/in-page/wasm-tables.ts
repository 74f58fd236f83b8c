import { fetchBytes } from '@/lib/release/browser/fetch-bytes';
import { openWasmEngine } from '@/lib/sql/engine/wasm';
import { codedColumn, fromArrow, toArrow } from '@/lib/sql/facts/arrow';
import type { Facts } from '@/lib/sql/facts/encode';
import type { Bytes } from '@/lib/io/gzip';
import { PackedRelease } from '@/lib/release/packed/packed';
import { type TableTime, timeTables } from './tables';

/** A table's rows several times over, each time under other run ids. */
function repeated(stream: Bytes, copies: number): Bytes {
  const columns = Object.entries(fromArrow(stream)).map(([name, { values, codes }]) => {
    const isId = name === 'run_id';
    const all = new (isId ? Int32Array : (codes.constructor as Int32ArrayConstructor))(codes.length * copies);
    for (let copy = 0; copy < copies; copy++)
      all.set(
        isId ? Int32Array.from(codes, (code) => code + copy * values.length) : codes,
        copy * codes.length,
      );
    if (!isId) return [name, { values, codes: all }];
    const ids = Array.from({ length: copies }, (_, copy) => Array.from(values, (id) => id && `${id}${copy}`));
    return [name, codedColumn(ids.flat(), all, 'VARCHAR')];
  });
  return toArrow(Object.fromEntries(columns));
}

export async function timeWasmTables(url: string, repeats: number, copies = 1): Promise<TableTime[]> {
  const facts: Facts = await (await PackedRelease.open((file) => fetchBytes(url + file))).facts();
  const tables = Object.entries(facts).map(([table, rows]) => [
    table,
    copies > 1 ? repeated(rows, copies) : rows,
  ]);
  return timeTables(
    openWasmEngine(() => undefined),
    Object.fromEntries(tables),
    repeats,
  );
}

import {
  DuckDBDataChunk,
  DuckDBInstance,
  DuckDBListVector,
  type DuckDBValue,
  type DuckDBVector,
  ResultReturnType,
} from '@duckdb/node-api';
import { tableFromIPC } from '@uwdata/flechette';
import { type Engine, lockdown, plainValue } from './engine';

// The most rows that DuckDB takes in one chunk.
const VECTOR_SIZE = 2048;

interface NativeOptions {
  /** The one folder that it may touch. */
  writesTo?: string;
  threads?: number;
  /** A new file to keep the tables in, compressed, where they would otherwise fill the memory. */
  file?: string;
}

export async function openNativeEngine({
  writesTo,
  threads,
  file = ':memory:',
}: NativeOptions = {}): Promise<Engine> {
  const instance = await DuckDBInstance.create(file, threads ? { threads: String(threads) } : {});
  const connection = await instance.connect();
  await connection.run(lockdown('.', writesTo ? [writesTo] : []));

  return {
    async execute(sql) {
      const result = await connection.runAndReadAll(sql);
      return { columns: result.columnNames(), rows: result.getRowsJS().map((row) => row.map(plainValue)) };
    },

    async *stream(sql) {
      const result = await connection.stream(sql);
      // A chunk's wrapper keeps every value that it has decoded, so each reading gets its own.
      for await (const { chunk } of result)
        yield { [Symbol.iterator]: () => rowsOf(new DuckDBDataChunk(chunk)) };
      if (result.returnType !== ResultReturnType.INVALID) return;
      // The driver ends a failed stream as if it were complete, and only a whole run tells why it failed.
      const again = await instance.connect();
      await again.run(`BEGIN TRANSACTION READ ONLY; ${sql}`).finally(() => again.closeSync());
      throw new Error('The query failed part of the way through its result.');
    },

    async append(table, stream) {
      const { children, numRows } = tableFromIPC(stream);
      const appender = await connection.createAppender(table);
      // One for all rows: a chunk's memory is freed only after the loop, and by the garbage collector.
      const shared = DuckDBDataChunk.create(children.map((_, index) => appender.columnType(index)));
      for (let start = 0; start < numRows; start += VECTOR_SIZE) {
        const rows = Array.from({ length: Math.min(VECTOR_SIZE, numRows - start) }, (_, at) => start + at);
        shared.reset();
        const chunk = new DuckDBDataChunk(shared.chunk);
        chunk.setColumns(children.map((column) => rows.map((row) => column.at(row) as DuckDBValue)));
        appender.appendDataChunk(chunk);
      }
      appender.closeSync();
    },

    close() {
      connection.closeSync();
      instance.closeSync();
    },
  };
}

function* rowsOf(chunk: DuckDBDataChunk): Generator<unknown[]> {
  const { columnCount, rowCount } = chunk;
  const vectors = Array.from({ length: columnCount }, (_, at) => chunk.getColumnVector(at));
  for (let row = 0; row < rowCount; row++) yield vectors.map((vector) => valueAt(vector, row));
}

function valueAt(vector: DuckDBVector, at: number): unknown {
  if (!(vector instanceof DuckDBListVector)) return vector.getItem(at);
  const list = vector.getItemVector(at);
  return list && { length: list.itemCount, [Symbol.iterator]: () => itemsOf(list) };
}

function* itemsOf(list: DuckDBVector): Generator<unknown> {
  for (let at = 0; at < list.itemCount; at++) yield valueAt(list, at);
}

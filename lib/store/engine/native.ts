import { DuckDBDataChunk, DuckDBInstance, type DuckDBValue } from '@duckdb/node-api';
import { tableFromIPC } from '@uwdata/flechette';
import { type Engine, lockdown, plainValue } from './engine';

// The most rows that DuckDB takes in one chunk.
const VECTOR_SIZE = 2048;

interface NativeOptions {
  /** The one folder that it may touch. */
  writesTo?: string;
  threads?: number;
}

export async function openNativeEngine({ writesTo, threads }: NativeOptions = {}): Promise<Engine> {
  const instance = await DuckDBInstance.create(':memory:', threads ? { threads: String(threads) } : {});
  const connection = await instance.connect();
  await connection.run(lockdown('.', writesTo ? [writesTo] : []));

  return {
    async execute(sql) {
      const result = await connection.runAndReadAll(sql);
      return { columns: result.columnNames(), rows: result.getRowsJS().map((row) => row.map(plainValue)) };
    },

    async append(table, stream) {
      const arrow = tableFromIPC(stream);
      const columns = arrow.children.map((column) => Array.from(column) as DuckDBValue[]);
      const appender = await connection.createAppender(table);
      const types = columns.map((_, index) => appender.columnType(index));
      for (let start = 0; start < arrow.numRows; start += VECTOR_SIZE) {
        const chunk = DuckDBDataChunk.create(types);
        chunk.setColumns(columns.map((values) => values.slice(start, start + VECTOR_SIZE)));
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

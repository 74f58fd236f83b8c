import { AsyncDuckDB, VoidLogger } from '@duckdb/duckdb-wasm';
import { type Table, tableFromIPC } from '@uwdata/flechette';
import { assetUrl, ENGINE_FILES } from '@/lib/workers/assets';
import { unlessSilent } from '@/lib/workers/stall';
import { startWorker } from '@/lib/workers/worker';
import { type Engine, lockdown, plainValue } from './engine';

/** Starts DuckDB in a worker. Calls wait for it, and fail at once when it dies or is closed. */
export function openWasmEngine(onEnd: () => void): Engine {
  const { worker, whileAlive, stop } = startWorker(ENGINE_FILES.duckdbWorker, onEnd);
  const database = new AsyncDuckDB(new VoidLogger(), worker);

  const connected = whileAlive(async () => {
    const wasm = assetUrl(ENGINE_FILES.duckdbWasm);
    await unlessSilent(wasm, (heard) => database.instantiate(wasm, null, heard));
    await database.open({});
    const connection = await database.connectInternal();
    await database.runQuery(connection, lockdown(assetUrl('engine')));
    return connection;
  });
  connected.catch(stop);

  const whenConnected = async <Result>(task: (connection: number) => Promise<Result>): Promise<Result> => {
    const connection = await connected.catch((cause: Error) => {
      throw new Error(`The database could not be started. ${cause.message}`, { cause });
    });
    return whileAlive(() => task(connection));
  };

  return {
    execute: (sql) =>
      whenConnected(async (connection) => {
        const table = tableFromIPC(await database.runQuery(connection, sql), { useBigInt: true });
        const columns = table.children.map((column) => Array.from(column, plainValue));
        const rows = Array.from({ length: table.numRows }, (_, at) => columns.map((values) => values[at]));
        return { columns: table.names, rows };
      }),

    async *stream(sql) {
      // DuckDB answers null for as long as it has nothing ready.
      const poll = async (ask: (connection: number) => Promise<Uint8Array | null>): Promise<Uint8Array> => {
        for (;;) {
          const bytes = await whenConnected(ask).catch(rethrowInWords);
          if (bytes) return bytes;
        }
      };
      const schema =
        (await whenConnected((connection) => database.startPendingQuery(connection, sql, true)).catch(
          rethrowInWords,
        )) ?? (await poll((connection) => database.pollPendingQuery(connection)));
      for (;;) {
        const batch = await poll((connection) => database.fetchQueryResults(connection));
        if (batch.length === 0) return;
        yield { [Symbol.iterator]: () => rowsOf(tableFromIPC([schema, batch], { useBigInt: true })) };
      }
    },

    append: (name, stream) =>
      whenConnected((connection) =>
        database.insertArrowFromIPCStream(connection, stream, { name, create: false }),
      ),

    close: () => stop(new Error('The query was cancelled.')),
  };
}

function* rowsOf({ children, numRows }: Table): Generator<unknown[]> {
  for (let row = 0; row < numRows; row++) yield children.map((column) => column.at(row) as unknown);
}

/** A stream's error comes as JSON, at times behind a remark on its status code. */
function rethrowInWords(cause: Error): never {
  const quoted = /"exception_message":("(?:[^"\\]|\\.)*")/.exec(cause.message)?.[1];
  throw quoted ? new Error(JSON.parse(quoted) as string, { cause }) : cause;
}

import { AsyncDuckDB, VoidLogger } from '@duckdb/duckdb-wasm';
import { tableFromIPC } from '@uwdata/flechette';
import { assetUrl, ENGINE_FILES } from '@/lib/store/browser/assets';
import { unlessSilent } from '@/lib/store/browser/patience';
import { startWorker } from '@/lib/store/browser/worker';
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

    append: (name, stream) =>
      whenConnected((connection) =>
        database.insertArrowFromIPCStream(connection, stream, { name, create: false }),
      ),

    close: () => stop(new Error('The query was cancelled.')),
  };
}

import { createEndpoint, proxy, transfer, wrap } from 'comlink';
import type { Progress } from '@/lib/release/ingest/intake';
import { titleFor } from '@/lib/release/packed/naming';
import { ENGINE_FILES } from './assets';
import { announcing } from './changes';
import type { ChosenFile } from './chosen-files';
import type { DropTarget } from './destination';
import type { ImportReport } from './import-files';
import type { Library } from './library.worker';
import type { ReleaseAddress } from './shelf';
import { explainStorage } from './storage-failure';
import { notingImport, takeUnfinished } from './unfinished';
import { lazyWorker, type RunningWorker, startWorker } from './worker';

/** Calls the worker that reads documents and facts. */
export const withLibrary = lazyWorker<Library>(ENGINE_FILES.libraryWorker).call;

/** Below this, starting more workers costs more than they save. */
const WORTH_SHARING_BYTES = 1_000_000;
const MOST_ANALYSTS = 6;

function analystsFor(files: readonly ChosenFile[]): number {
  const bytes = files.reduce((sum, { file }) => sum + (file?.size ?? 0), 0);
  return bytes < WORTH_SHARING_BYTES ? 0 : Math.min(navigator.hardwareConcurrency, MOST_ANALYSTS);
}

/** Imports in workers of its own, so that cancelling can simply end them. When one ends, all do. */
export function runImport(
  files: readonly ChosenFile[],
  target: DropTarget | null,
  { signal, onProgress }: { signal: AbortSignal; onProgress: (progress: Progress) => void },
): Promise<ImportReport> {
  const analysts: RunningWorker[] = [];
  const { worker, whileAlive, stop } = startWorker(ENGINE_FILES.libraryWorker);
  signal.addEventListener('abort', () => stop(new Error('The import was cancelled.')));
  const onDeath = (): void =>
    stop(new Error('A background task of the import stopped, so nothing was imported.'));
  const hire = (): Promise<MessagePort[]> =>
    whileAlive(async () => {
      while (analysts.length < analystsFor(files))
        analysts.push(startWorker(ENGINE_FILES.libraryWorker, onDeath));
      const ports = await Promise.all(analysts.map((analyst) => wrap(analyst.worker)[createEndpoint]()));
      return transfer(ports, ports);
    });
  return announcing(async () => {
    try {
      return await notingImport(titleFor(files.map(({ path }) => path)), (id) =>
        whileAlive(() =>
          wrap<Library>(worker).importFiles(id, files, target, proxy(onProgress), proxy(hire)),
        ),
      );
    } catch (error) {
      sweep();
      throw explainStorage(error);
    } finally {
      for (const end of [stop, ...analysts.map((analyst) => analyst.stop)])
        end(new Error('The import has ended.'));
    }
  });
}

/** Clears away what closed or reloaded tabs left of their imports, and returns the titles of those. */
export async function rollBackUnfinished(): Promise<string[]> {
  const titles = await takeUnfinished();
  if (titles.length > 0) sweep();
  return titles;
}

function sweep(): void {
  // If this fails, the next import sweeps.
  withLibrary((library) => library.sweep()).catch(() => undefined);
}

export function removeImports(release: ReleaseAddress, ids: readonly string[]): Promise<void> {
  return announcing(() => withLibrary((library) => library.removeImports(release, ids)));
}

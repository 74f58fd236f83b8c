/** What the build puts beside the app. */
export const ENGINE_FILES = {
  duckdbWasm: 'engine/duckdb.wasm',
  duckdbWorker: 'engine/duckdb.worker.js',
  libraryWorker: 'engine/library.worker.js',
  searchWorker: 'engine/search.worker.js',
  residualRiskWorker: 'engine/residual-risk.worker.js',
};

/** Every URL comes from the page's own folder, so that the app works under any path. */
export function assetUrl(path: string): string {
  return new URL(path, document.baseURI).href;
}

export interface RunningWorker {
  worker: Worker;
  /** Runs a task that talks to the worker, and rejects it if the worker ends first. */
  whileAlive<Result>(task: () => Promise<Result>): Promise<Result>;
  stop(reason: Error): void;
}

export function startWorker(file: string, onEnd?: () => void): RunningWorker {
  // A page's content security policy binds a blob worker, but not one loaded from a URL.
  const bootstrap = `
    addEventListener('unhandledrejection', (event) => reportError(event.reason));
    importScripts(${JSON.stringify(assetUrl(file))});`;
  const url = URL.createObjectURL(new Blob([bootstrap], { type: 'text/javascript' }));
  const worker = new Worker(url);
  const waiting = new Set<(reason: Error) => void>();
  let ended: Error | null = null;

  const stop = (reason: Error): void => {
    if (ended) return;
    ended = reason;
    worker.terminate();
    URL.revokeObjectURL(url);
    onEnd?.();
    for (const reject of waiting) reject(reason);
  };
  worker.addEventListener('error', (event) => {
    event.preventDefault();
    stop(new Error(`${file} stopped: ${event.message || 'it could not be loaded'}`));
  });

  const whileAlive = <Result>(task: () => Promise<Result>): Promise<Result> =>
    new Promise((resolve, reject) => {
      if (ended) return reject(ended);
      waiting.add(reject);
      void task()
        .then(resolve, reject)
        .finally(() => waiting.delete(reject));
    });

  return { worker, whileAlive, stop };
}

export async function fetchBytes(url: string): Promise<Uint8Array<ArrayBuffer>> {
  const response = await fetch(url).catch(() => {
    throw new Error(`${url} could not be reached. Check that the server is still running.`);
  });
  if (!response.ok) throw new Error(`${url} could not be loaded: the server answered ${response.status}.`);
  return new Uint8Array(await response.arrayBuffer());
}

import type { Bytes } from '@/lib/store/gzip';
import { isNamedByContent } from '@/lib/store/release/layout';

/** What the build puts beside the app. It adds a hash of the content to each name, which `assetUrl` knows. */
export const ENGINE_FILES = {
  duckdbWasm: 'engine/duckdb.wasm',
  duckdbWorker: 'engine/duckdb.worker.js',
  libraryWorker: 'engine/library.worker.js',
  runWorker: 'engine/run.worker.js',
  searchWorker: 'engine/search.worker.js',
  residualRiskWorker: 'engine/residual-risk.worker.js',
};

/** Every URL comes from the page's own folder, so that the app works under any path. */
export function assetUrl(path: string): string {
  const built = JSON.parse(process.env.NEXT_PUBLIC_ENGINE_NAMES ?? '{}') as Record<string, string>;
  return new URL(built[path] ?? path, document.baseURI).href;
}

const RELOAD = 'If the site has been published again, reload the page.';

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
    const cause = (event.message ?? '').replace(/\.$/, '') || 'it could not be loaded';
    stop(new Error(`${file} stopped: ${cause}. ${RELOAD}`));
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

const GONE = 'GoneError';

/** Whether the server no longer has a file. A worker's error keeps its name, but not its class. */
export function isGone({ name }: Error): boolean {
  return name === GONE;
}

// The script at the top of the page is bundled apart from the app, so the two meet in a global.
const page = globalThis as { hoplensFetchedAhead?: Map<string, Promise<Bytes>> };

/** Starts a request that the next `fetchBytes` of this URL takes over. */
export function fetchAhead(url: string): Promise<Bytes> {
  const bytes = request(url);
  (page.hoplensFetchedAhead ??= new Map()).set(url, bytes);
  return bytes;
}

export function fetchBytes(url: string): Promise<Bytes> {
  const ahead = page.hoplensFetchedAhead?.get(url);
  page.hoplensFetchedAhead?.delete(url);
  return ahead ?? request(url);
}

async function request(url: string): Promise<Bytes> {
  const response = await fetch(url, { cache: isNamedByContent(url) ? 'default' : 'no-cache' }).catch(() => {
    throw new Error(`${url} could not be reached. Check that the server is still running.`);
  });
  if (response.ok) return new Uint8Array(await response.arrayBuffer());
  const failure = `${url} could not be loaded: the server answered ${response.status}.`;
  if (response.status !== 404) throw new Error(failure);
  throw Object.assign(new Error(`${failure} ${RELOAD}`), { name: GONE });
}

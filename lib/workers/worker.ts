import { type Remote, wrap } from 'comlink';
import { assetUrl, RELOAD } from './assets';
import { silenceFrom, watchForSilence } from './stall';

export interface RunningWorker {
  worker: Worker;
  /** Runs a task that talks to the worker, and rejects it if the worker ends first. */
  whileAlive<Result>(task: () => Promise<Result>): Promise<Result>;
  stop(reason: Error): void;
  hasEnded(): boolean;
}

const [LOADED, LOCKED] = ['hoplens:loaded', 'hoplens:locked'];

/**
 * A page's content security policy binds a blob worker, but not one loaded from a URL.
 * A browser may end a worker without any event, so each holds a lock for life, named by its blob, and the page waits for that.
 */
function bootstrapOf(script: string): Blob {
  const source = `
    addEventListener('unhandledrejection', (event) => reportError(event.reason));
    importScripts(${JSON.stringify(script)});
    postMessage('${LOADED}');
    navigator.locks?.request(location.href, () => new Promise(() => postMessage('${LOCKED}'))).catch(() => {});`;
  return new Blob([source], { type: 'text/javascript' });
}

export function startWorker(file: string, onEnd?: () => void): RunningWorker {
  const script = assetUrl(file);
  const url = URL.createObjectURL(bootstrapOf(script));
  const worker = new Worker(url);
  const waiting = new Set<(reason: Error) => void>();
  const loading = watchForSilence(() => stop(silenceFrom(script)));
  let loaded = false;
  let ended: Error | null = null;

  function stop(reason: Error): void {
    if (ended) return;
    ended = reason;
    loading.end();
    worker.terminate();
    URL.revokeObjectURL(url);
    onEnd?.();
    for (const reject of waiting) reject(reason);
  }
  const died = (cause: string): void => stop(new Error(`A background task, ${file}, stopped: ${cause}.`));

  worker.addEventListener('message', (event) => {
    if (event.data === LOADED) {
      loaded = true;
      loading.end();
    } else if (event.data === LOCKED) {
      void navigator.locks.request(url, () => died('the browser ended it, perhaps for want of memory'));
    } else return;
    event.stopImmediatePropagation();
  });
  worker.addEventListener('error', (event) => {
    event.preventDefault();
    if (loaded) return died(event.message.replace(/^Uncaught |\.$/g, ''));
    stop(
      new Error(`${script} could not be loaded. Check your connection. ${RELOAD}`, { cause: event.message }),
    );
  });

  const whileAlive = <Result>(task: () => Promise<Result>): Promise<Result> =>
    new Promise((resolve, reject) => {
      if (ended) return reject(ended);
      waiting.add(reject);
      void task()
        .then(resolve, reject)
        .finally(() => waiting.delete(reject));
    });

  return { worker, whileAlive, stop, hasEnded: () => ended !== null };
}

// The script at the top of the page is bundled apart from the app, so the two meet in a global.
const page = globalThis as { hoplensWorkers?: Map<string, RunningWorker> };

/** The page's one worker of this file. It starts when it is first needed, and again if it has died. */
export function sharedWorker(file: string): RunningWorker {
  const running = (page.hoplensWorkers ??= new Map<string, RunningWorker>());
  const last = running.get(file);
  const current = last && !last.hasEnded() ? last : startWorker(file);
  running.set(file, current);
  return current;
}

const remotes = new WeakMap<Worker, unknown>();

export function callWorker<Api, Result>(
  { worker, whileAlive }: RunningWorker,
  task: (api: Remote<Api>) => Promise<Result>,
): Promise<Result> {
  if (!remotes.has(worker)) remotes.set(worker, wrap(worker));
  return whileAlive(() => task(remotes.get(worker) as Remote<Api>));
}

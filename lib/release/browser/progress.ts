/** Work that goes on behind the screens, for a release that is already stored. */
export interface BackgroundTask {
  /** The id of the release. */
  release: string;
  kind: 'assembling' | 'passes' | 'work';
  /** From 0 to 1. */
  share: number;
}

let tasks: readonly BackgroundTask[] = [];
const listeners = new Set<() => void>();

export const backgroundTasks = (): readonly BackgroundTask[] => tasks;

export function onBackgroundTasks(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Lists a task for as long as it runs. */
export async function withProgress<Result>(
  release: string,
  kind: BackgroundTask['kind'],
  run: (onProgress: (share: number) => void) => Promise<Result>,
): Promise<Result> {
  let own: BackgroundTask | null = null;
  let ended = false;
  const report = (share: number): void => {
    const others = tasks.filter((task) => task !== own);
    tasks = ended ? others : [...others, (own = { release, kind, share })];
    for (const listener of listeners) listener();
  };
  report(0);
  try {
    return await run(report);
  } finally {
    ended = true;
    report(1);
  }
}

const STEP_MS = 200;

/** Passes on a few shares a second, and the last. Drawing each would take a tenth of the processor from the work. */
export function throttled(onProgress: (share: number) => void): (share: number) => void {
  let last = -Infinity;
  return (share) => {
    if (share < 1 && performance.now() - last < STEP_MS) return;
    last = performance.now();
    onProgress(share);
  };
}

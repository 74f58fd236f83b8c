import { constants } from 'node:os';

/** `npx` passes on the Ctrl+C that the terminal has already sent, so one key press can arrive twice. */
const SAME_PRESS_MS = 500;

let onInterrupt: (() => void) | undefined;

export function endOnSignals(): void {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const)
    process.on(signal, () => (signal === 'SIGINT' && onInterrupt ? onInterrupt() : exitBySignal(signal)));
}

/** During `work`, Ctrl+C calls `stop`, and ends the process only once the work is done or at a second press. */
export async function withGracefulInterrupt(work: () => Promise<void>, stop: () => void): Promise<void> {
  let pressed: number | undefined;
  onInterrupt = () => {
    if (pressed === undefined) stop();
    pressed ??= performance.now();
    if (performance.now() - pressed > SAME_PRESS_MS) exitBySignal('SIGINT');
  };
  await work().finally(() => (onInterrupt = undefined));
  if (pressed !== undefined) exitBySignal('SIGINT');
}

// The listeners for `exit` clear away temporary folders. The last one dies of the signal, since
// exiting would wait for DuckDB's thread, and so for the end of its query.
function exitBySignal(signal: NodeJS.Signals): void {
  process.once('exit', () => process.removeAllListeners(signal).kill(process.pid, signal));
  process.exit(128 + constants.signals[signal]);
}

/** Whether a process other than this one has the id. In a container, an earlier command may have had our own. */
export function isAnotherProcess(pid: number): boolean {
  try {
    return pid !== process.pid && process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

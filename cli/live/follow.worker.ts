// Reading and analysis have a thread of their own, so that neither the page nor an exporter waits for them.
import { basename, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { parentPort, workerData } from 'node:worker_threads';
import { watch } from 'chokidar';
import { TOOL_FOLDERS } from '@/lib/formats/source';
import { FollowedFiles } from './followed-files';
import { LiveRuns, type Update } from './live-runs';

export type Message = { share: number } | { update: Update } | { warning: string };

/** Lets the writes of one moment be read together. */
const PAUSE_MS = 50;
/** Network drives and containers' mounts send no events, so the files are also listed now and then. */
const [LEAST_INTERVAL_MS, IDLE_TIMES_LISTING] = [1000, 30];

const paths = workerData as string[];
const post = (message: Message): void => parentPort?.postMessage(message);
const runs = new LiveRuns();
const files = new FollowedFiles(paths, runs, (warning) => post({ warning }));

let percent = 0;
function report(share: number): void {
  if (percent !== (percent = Math.floor(share * 100))) post({ share });
}

let listingMs = await files.refresh((share) => report(share / 2));
post({ update: await runs.update((share) => report((1 + share) / 2)) });

let hasEvent = true;
const roots = paths.map((path) => resolve(path));
watch(roots, {
  ignoreInitial: true,
  // A folder's events cover its files, and the system allows only so many watches.
  ignored: (path, stats) =>
    !roots.includes(resolve(path)) && (TOOL_FOLDERS.has(basename(path)) || Boolean(stats?.isFile())),
})
  .on('raw', () => (hasEvent = true))
  .on('all', () => (hasEvent = true))
  // The listing finds what a failed watch misses.
  .on('error', () => undefined);

for (let [listed, tookMs] = [performance.now(), 0]; ;) {
  // What was written during a long update has waited already.
  await setTimeout(files.isBehind || (hasEvent && tookMs > PAUSE_MS) ? 0 : PAUSE_MS);
  tookMs = 0;
  if (!hasEvent && performance.now() - listed < Math.max(LEAST_INTERVAL_MS, listingMs * IDLE_TIMES_LISTING))
    continue;
  hasEvent = false;
  const began = performance.now();
  listingMs = await files.refresh();
  const update = await runs.update();
  if (update.runs.length + update.gone.length > 0 || update.unmatched) post({ update });
  hasEvent ||= files.isBehind;
  listed = performance.now();
  tookMs = listed - began;
}

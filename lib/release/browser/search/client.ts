import { proxy, type Remote } from 'comlink';
import type { Searcher } from './search.worker';
import type { Snippet } from '@/lib/search/snippet';
import { ENGINE_FILES } from '@/lib/workers/assets';
import { callWorker, sharedWorker } from '@/lib/workers/worker';
import type { Release } from '@/lib/release/browser/releases';
import { openRelease } from '@/lib/release/browser/assembly';
import { atLatest } from '@/lib/release/browser/live/latest';
import { finishPasses } from '@/lib/release/browser/passes';
import type { OpenRelease } from '@/lib/release/browser/stored-release';
import type { Engine } from '@/lib/sql/engine/engine';
import { loadMatches, type Matches } from '@/lib/sql/queries/search-matches';
import { serialQueue } from '@/lib/tasks/serial-queue';
import { isRecord } from '@/lib/text/json';
import { hasSearchDatabase } from './database';
import { recent } from '@/lib/tasks/recent';

async function withSearcher<Result>(
  release: Release,
  task: (searcher: Remote<Searcher>, opened: OpenRelease) => Promise<Result>,
): Promise<Result> {
  const opened = await openRelease(release);
  return callWorker<Searcher, Result>(sharedWorker(ENGINE_FILES.searchWorker), (searcher) =>
    task(searcher, opened),
  );
}

/** Indexes what is new in a release, and clears away what was removed. For a site's reader, no worker starts. */
export async function updateIndex(
  release: Release | null,
  onProgress: (share: number) => void,
): Promise<void> {
  if (release?.imports.length) {
    // The passes fill every processor, and screens wait for them. A search does not wait for this.
    await finishPasses(release).catch(() => undefined);
    return withSearcher(release, (searcher, opened) => searcher.indexRelease(opened, proxy(onProgress)));
  }
  if (await hasSearchDatabase())
    await callWorker<Searcher, unknown>(sharedWorker(ENGINE_FILES.searchWorker), (searcher) =>
      searcher.sweepSegments(),
    );
}

const found = recent<Matches>(4);

export function findMatches(listed: Release, search: string): Promise<Matches> {
  const release = atLatest(listed);
  return found(JSON.stringify([release.version, search]), () =>
    withSearcher(release, (searcher, opened) => searcher.search(opened, search)),
  );
}

/** The searches of the filter among a question's arguments, whether bare or as one's `filter`. */
export function searchesIn(args: readonly unknown[]): string[] {
  return args
    .flatMap((arg) => (isRecord(arg) ? [arg, arg.filter] : []))
    .flatMap((filter) => (isRecord(filter) && 'chosen' in filter ? [filter, filter.subset] : []))
    .flatMap((part) => (isRecord(part) && typeof part.search === 'string' ? part.search : []));
}

/** Runs some searches. Returns the step that must come before a question that depends on them. */
export async function searchLoader(
  release: Release,
  searches: readonly string[],
): Promise<(engine: Engine) => Promise<void>> {
  const matches = await Promise.all(searches.map((search) => findMatches(release, search)));
  return async (engine) => (matches.length > 0 ? loadMatches(engine, ...matches) : undefined);
}

const enqueueSnippet = serialQueue();

/** Snippets are read one at a time, so that a row that has scrolled away by its turn costs nothing. */
export function readSnippet(
  release: Release,
  search: string,
  id: string,
  signal: AbortSignal,
): Promise<Snippet | null> {
  return enqueueSnippet(() => {
    signal.throwIfAborted();
    return withSearcher(release, (searcher, opened) => searcher.snippet(opened, search, id));
  });
}

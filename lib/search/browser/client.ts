import { proxy, type Remote, wrap } from 'comlink';
import type { Searcher } from '@/lib/search/search.worker';
import type { Snippet } from '@/lib/search/snippet';
import { ENGINE_FILES } from '@/lib/store/browser/assets';
import { type RunningWorker, startWorker } from '@/lib/store/browser/worker';
import type { Release } from '@/lib/store/browser/releases';
import type { ReleaseAddress } from '@/lib/store/browser/shelf';
import type { Engine } from '@/lib/store/engine/engine';
import { loadMatches, type Matches } from '@/lib/store/queries/search-matches';
import { isRecord } from '@/lib/text/json';
import { hasSearchDatabase } from './database';
import { recent } from './recent';

/** The release was packed without an index, or with one of another version. */
export class NoIndex extends Error {
  override message = 'This release has no search index that this Hoplens can read.';
}

let running: (RunningWorker & { searcher: Remote<Searcher> }) | null = null;

function withSearcher<Result>(task: (searcher: Remote<Searcher>) => Promise<Result>): Promise<Result> {
  if (!running) {
    const started = startWorker(ENGINE_FILES.searchWorker, () => (running = null));
    running = { ...started, searcher: wrap<Searcher>(started.worker) };
  }
  const { whileAlive, searcher } = running;
  return whileAlive(() => task(searcher));
}

const addressOf = ({ id, packed }: Release): ReleaseAddress => ({ id, packed });

/** Indexes what is new in a release, and clears away what was removed. For a site's reader, no worker starts. */
export async function updateIndex(
  release: Release | null,
  onProgress: (share: number) => void,
): Promise<void> {
  if (!release?.imports.length && !(await hasSearchDatabase())) return;
  await withSearcher((searcher) =>
    release ? searcher.indexRelease(addressOf(release), proxy(onProgress)) : searcher.sweepSegments(),
  );
}

export function adoptRelease(release: Release): Promise<void> {
  return withSearcher((searcher) => searcher.adoptRelease(addressOf(release)));
}

const found = recent<Matches>(4);

export function findMatches(release: Release, search: string): Promise<Matches> {
  return found(JSON.stringify([release.version, search]), async () => {
    const matches = await withSearcher((searcher) => searcher.search(addressOf(release), search));
    if (!matches) throw new NoIndex();
    return matches;
  });
}

/**
 * Runs the search of the filter among a question's arguments, whether bare or as one's `filter`.
 * Returns the step that must come before the question.
 */
export async function searchLoader(
  release: Release,
  args: readonly unknown[],
): Promise<(engine: Engine) => Promise<void>> {
  const search = args
    .flatMap((arg) => (isRecord(arg) ? [arg, arg.filter] : []))
    .map((filter) => isRecord(filter) && 'chosen' in filter && filter.search)
    .find((text) => typeof text === 'string');
  const matches = search && (await findMatches(release, search));
  return async (engine) => (matches ? loadMatches(engine, matches) : undefined);
}

let lastSnippet: Promise<unknown> = Promise.resolve();

/** Snippets are read one at a time, so that a row that has scrolled away by its turn costs nothing. */
export function readSnippet(
  release: Release,
  search: string,
  id: string,
  signal: AbortSignal,
): Promise<Snippet | null> {
  const snippet = lastSnippet.then(() => {
    signal.throwIfAborted();
    return withSearcher((searcher) => searcher.snippet(addressOf(release), search, id));
  });
  lastSnippet = snippet.catch(() => undefined);
  return snippet;
}

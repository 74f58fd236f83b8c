import { proxy } from 'comlink';
import type { Searcher } from '@/lib/release/search/search.worker';
import type { Snippet } from '@/lib/release/search/snippet';
import { ENGINE_FILES } from '@/lib/release/browser/assets';
import { lazyWorker } from '@/lib/release/browser/worker';
import type { Release } from '@/lib/release/browser/releases';
import type { ReleaseAddress } from '@/lib/release/browser/shelf';
import type { Engine } from '@/lib/sql/engine/engine';
import { loadMatches, type Matches } from '@/lib/sql/queries/search-matches';
import { inTurn } from '@/lib/tasks/in-turn';
import { isRecord } from '@/lib/text/json';
import { hasSearchDatabase } from './database';
import { recent } from '@/lib/tasks/recent';

/** The release was packed without an index, or with one of another version. */
export class NoIndex extends Error {
  override message = 'This release has no search index that this Hoplens can read.';
}

const withSearcher = lazyWorker<Searcher>(ENGINE_FILES.searchWorker).call;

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

const enqueueSnippet = inTurn();

/** Snippets are read one at a time, so that a row that has scrolled away by its turn costs nothing. */
export function readSnippet(
  release: Release,
  search: string,
  id: string,
  signal: AbortSignal,
): Promise<Snippet | null> {
  return enqueueSnippet(() => {
    signal.throwIfAborted();
    return withSearcher((searcher) => searcher.snippet(addressOf(release), search, id));
  });
}

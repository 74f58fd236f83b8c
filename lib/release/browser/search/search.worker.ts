import { expose, transfer } from 'comlink';
import { RunFiles } from '@/lib/release/browser/run-files';
import type { OpenRelease } from '@/lib/release/browser/stored-release';
import { matchesOf } from '@/lib/sql/queries/encode-matches';
import type { Matches } from '@/lib/sql/queries/search-matches';
import { sweepSegments } from './local-index';
import { indexRelease, searchRelease } from './release-search';
import { parseQuery } from '@/lib/search/query';
import { type Snippet, snippetOf } from '@/lib/search/snippet';

const searcher = {
  indexRelease,
  sweepSegments,

  async search(release: OpenRelease, search: string): Promise<Matches> {
    const matches = matchesOf(search, await searchRelease(release, parseQuery(search)));
    return transfer(matches, [matches.runIds.buffer]);
  },

  async snippet(release: OpenRelease, search: string, id: string): Promise<Snippet | null> {
    const run = await (await RunFiles.open(release)).run(id);
    return run && snippetOf(run, parseQuery(search));
  },
};

export type Searcher = typeof searcher;

expose(searcher);

import { expose, transfer } from 'comlink';
import type { ReleaseAddress } from '@/lib/release/browser/shelf';
import { type Matches, matchesOf } from '@/lib/sql/queries/search-matches';
import { documentOf } from './browser/documents';
import { sweepSegments } from './browser/local-index';
import { adoptRelease, indexRelease, searchRelease } from './browser/release-search';
import { parseQuery } from './query';
import { type Snippet, snippetOf } from './snippet';

const searcher = {
  indexRelease,
  adoptRelease,
  sweepSegments,

  async search(address: ReleaseAddress, search: string): Promise<Matches | null> {
    const ids = await searchRelease(address, parseQuery(search));
    const matches = ids && matchesOf(search, ids);
    return matches && transfer(matches, [matches.runIds.buffer]);
  },

  async snippet(address: ReleaseAddress, search: string, id: string): Promise<Snippet | null> {
    const run = await documentOf(address, id);
    return run && snippetOf(run, parseQuery(search));
  },
};

export type Searcher = typeof searcher;

expose(searcher);

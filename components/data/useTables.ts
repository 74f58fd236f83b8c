import {
  keepPreviousData,
  skipToken,
  useQuery,
  type UseQueryOptions,
  type UseQueryResult,
} from '@tanstack/react-query';
import { createContext, use } from 'react';
import { searchesIn, searchLoader } from '@/lib/release/browser/search/client';
import { withTables } from '@/lib/release/browser/coordinator';
import type { Release } from '@/lib/release/browser/releases';
import { openAggregates } from '@/lib/release/browser/aggregates';
import type { Engine } from '@/lib/sql/engine/engine';
import { useRelease } from './release';

/** A query of the public tables. Its name and arguments are all that its answer depends on. */
export type TablesReader<Args extends unknown[], Answer> = (engine: Engine, ...args: Args) => Promise<Answer>;

// A function cannot be part of a cache key, and its name does not survive minifying.
const readerIds = new Map<unknown, number>();

export function tablesQuery<Args extends unknown[], Answer>(
  release: Release,
  reader: TablesReader<Args, Answer>,
  ...args: Args
): UseQueryOptions<Answer> {
  if (!readerIds.has(reader)) readerIds.set(reader, readerIds.size);
  return {
    queryKey: ['tables', release.version, release.workVersion, readerIds.get(reader), args],
    queryFn: async ({ signal }) => {
      // A search may wait for its index, and must not hold up DuckDB meanwhile.
      const loadSearch = await searchLoader(release, searchesIn(args));
      return withTables(release, (engine) => loadSearch(engine).then(() => reader(engine, ...args)), {
        signal,
      });
    },
  };
}

/** A screen provides this to paint from a release's aggregates until DuckDB, once `recounting`, has answered. */
export const AggregatesContext = createContext<{
  url: string;
  recounting: boolean;
  predatesWork: boolean;
} | null>(null);

/** Asks the current release. The last answer stays until the next is in; a late answer to an old query is dropped. */
export function useTables<Args extends unknown[], Answer>(
  reader: TablesReader<Args, Answer>,
  ...args: Args
): UseQueryResult<Answer> {
  const aggregates = use(AggregatesContext);
  const query = tablesQuery(useRelease(), reader, ...args);
  const counted = useQuery({
    ...query,
    enabled: aggregates?.recounting ?? true,
    placeholderData: keepPreviousData,
  });
  const url = counted.isPending && searchesIn(args).length === 0 ? aggregates?.url : undefined;
  const recalled = useQuery<Answer>({
    queryKey: ['aggregates', url, query.queryKey],
    queryFn: url
      ? async ({ client }) => {
          const engine = client.fetchQuery({
            queryKey: ['aggregates', url],
            queryFn: () => openAggregates(url),
          });
          return reader(await engine, ...args);
        }
      : skipToken,
  });
  return recalled.isSuccess ? recalled : counted;
}

import { skipToken, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useRelease } from '@/components/data/release';
import { findMatches } from '@/lib/release/browser/search/client';
import type { Matches } from '@/lib/sql/queries/search-matches';

/** How a search of the current release is going. The tables' questions share its answer. */
export function useSearch(search: string | undefined): UseQueryResult<Matches> {
  const release = useRelease();
  return useQuery({
    queryKey: ['search', release.version, search],
    queryFn: search ? () => findMatches(release, search) : skipToken,
  });
}

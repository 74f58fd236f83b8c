import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { readDocument } from '@/lib/release/browser/run-reader';
import type { Run } from '@/lib/model/run';
import { useRelease } from './release';

/** A run's document, or null if the release has no such run. It does not wait for DuckDB. */
export function useRunDocument(id: string): UseQueryResult<Run | null> {
  const release = useRelease();
  return useQuery({
    queryKey: ['run', release.version, release.workVersion, id],
    queryFn: () => readDocument(release, id),
    // The page stays while the next run loads, and so does the keyboard's place on it.
    placeholderData: (previous) => previous,
  });
}

import { useQuery, type UseQueryOptions, type UseQueryResult } from '@tanstack/react-query';
import { useRelease } from '@/components/data/release';
import { type Question, tablesQuery } from '@/components/data/useTables';
import { readDocument } from '@/lib/release/browser/run-reader';
import type { Release } from '@/lib/release/browser/releases';
import type { Run } from '@/lib/model/run';

// Each label changes the tables and its run. A queue has to hold still, so it reads both once while it is open.

export function useTablesSnapshot<Args extends unknown[], Answer>(
  question: Question<Args, Answer>,
  ...args: Args
): UseQueryResult<Answer> {
  const release = useRelease();
  const { queryKey } = tablesQuery({ ...release, workVersion: 'snapshot' }, question, ...args);
  return useQuery({ ...tablesQuery(release, question, ...args), queryKey, gcTime: 0 });
}

export function runSnapshot(release: Release, id: string): UseQueryOptions<Run | null> {
  return {
    queryKey: ['run', release.version, 'snapshot', id],
    queryFn: () => readDocument(release, id),
  };
}

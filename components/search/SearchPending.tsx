import { useIsFetching, type UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { ErrorText, Loading, Notice } from '@/components/ui/Notice';
import { TryAgain } from '@/components/ui/TryAgain';
import { INDEX_KEY } from './IndexStatus';

/** Stands in the list's place while a search has no answer, which is not the same as no match. */
export function SearchPending({ search: { error } }: { search: UseQueryResult }): ReactNode {
  const indexing = useIsFetching({ queryKey: [INDEX_KEY] }) > 0;
  if (!error) return <Loading>{indexing ? 'The search is waiting for the index…' : 'Searching…'}</Loading>;
  return (
    <Notice tone="error" title="The search failed.">
      <ErrorText error={error} /> <TryAgain />
    </Notice>
  );
}

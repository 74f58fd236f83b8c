import { useIsFetching, useMutation, useQueryClient, type UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useRelease } from '@/components/data/release';
import { ErrorText, Loading, Notice } from '@/components/ui/Notice';
import { TryAgain } from '@/components/ui/TryAgain';
import { adoptRelease, NoIndex } from '@/lib/release/search/browser/client';
import { INDEX_KEY } from './IndexStatus';

/** Stands in the list's place while a search has no answer, which is not the same as no match. */
export function SearchPending({ search }: { search: UseQueryResult }): ReactNode {
  const release = useRelease();
  const client = useQueryClient();
  const indexing = useIsFetching({ queryKey: [INDEX_KEY] }) > 0;
  const adopt = useMutation({
    mutationFn: () => adoptRelease(release),
    // Indexes, and repeats every question that failed for want of the index.
    onSuccess: () =>
      void client.resetQueries({
        predicate: ({ queryKey, state }) => queryKey[0] === INDEX_KEY || state.status === 'error',
      }),
  });
  const error = adopt.error ?? search.error;

  if (!error) return <Loading>{indexing ? 'The search is waiting for the index…' : 'Searching…'}</Loading>;
  if (error instanceof NoIndex) {
    return (
      <Notice title={error.message}>
        This browser can make one, which downloads all of the release’s text once.{' '}
        <button type="button" className="link" onClick={() => adopt.mutate()}>
          Index it here
        </button>
      </Notice>
    );
  }
  return (
    <Notice tone="error" title="The search failed.">
      <ErrorText error={error} /> <TryAgain first={() => adopt.isError && adopt.mutate()} />
    </Notice>
  );
}

import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { ErrorText, Loading, Notice, TryAgain } from '@/components/ui/Notice';

interface AnsweredProps<Answer> {
  query: UseQueryResult<Answer>;
  waiting?: string;
  children: (answer: Answer) => ReactNode;
}

/** Shows a query's answer, or that it is on its way, or why there is none. */
export function Answered<Answer>({
  query,
  waiting = 'Counting…',
  children,
}: AnsweredProps<Answer>): ReactNode {
  if (query.isError) {
    return (
      <Notice tone="error" title="This could not be loaded.">
        <ErrorText error={query.error} /> <TryAgain />
      </Notice>
    );
  }
  if (query.isPending) return <Loading>{waiting}</Loading>;
  return (
    <div
      aria-busy={query.isPlaceholderData}
      className="min-w-0 transition-opacity delay-150 aria-busy:opacity-50"
    >
      {children(query.data)}
    </div>
  );
}

import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useRelease } from '@/components/data/release';
import { ErrorText, TryAgain } from '@/components/ui/Notice';
import { readSnippet } from '@/lib/release/browser/search/client';
import { visible } from '@/lib/text/visible';

/** A run's best match, in one line. */
export function SnippetLine({ runId, search }: { runId: string; search: string }): ReactNode {
  const release = useRelease();
  const { data: snippet, error } = useQuery({
    queryKey: ['snippet', release.version, search, runId],
    queryFn: ({ signal }) => readSnippet(release, search, runId, signal),
    meta: { runs: [runId] },
  });

  if (error) {
    // The button comes before the cause, since the line is cut at the table's edge.
    return (
      <>
        <span className="text-alarm">The text could not be read.</span> <TryAgain />{' '}
        <ErrorText error={error} />
      </>
    );
  }
  // No text matches, so the id did.
  if (snippet === null)
    return (
      <>
        <span className="mr-1 text-muted italic">id</span> {visible(runId)}
      </>
    );
  if (!snippet) return <span className="text-muted">…</span>;
  return (
    <>
      <span className="mr-1 text-muted italic">{snippet.name}</span>{' '}
      <bdi dir="ltr">
        {snippet.pieces.map(({ text, marked }, at) =>
          marked ? (
            <mark key={at} className="bg-accent/20 font-semibold text-ink">
              {visible(text)}
            </mark>
          ) : (
            visible(text)
          ),
        )}
      </bdi>
    </>
  );
}

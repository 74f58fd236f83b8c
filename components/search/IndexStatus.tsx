import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { ErrorText, TryAgain } from '@/components/ui/Notice';
import { updateIndex } from '@/lib/release/browser/search/client';
import type { Release } from '@/lib/release/browser/releases';
import { formatPercent } from '@/lib/text/numbers';

export const INDEX_KEY = 'search index';

/** Keeps the current release searchable, and says how far that is. */
export function IndexStatus({
  release,
  className,
}: {
  release: Release | null;
  className: string;
}): ReactNode {
  const version = release?.version;
  const [progress, setProgress] = useState({ version, percent: '' });
  const { error, isPending, isSuccess } = useQuery({
    queryKey: [INDEX_KEY, version],
    queryFn: async () => {
      await updateIndex(release, (share) => {
        const percent = formatPercent(share, 0);
        setProgress((last) =>
          last.version === version && last.percent === percent ? last : { version, percent },
        );
      });
      return null;
    },
    gcTime: 0,
  });
  const percent = progress.version === version ? progress.percent : '';
  const working = isPending && Boolean(percent || release?.imports.length);

  return (
    <p
      role="status"
      data-search={error ? 'failed' : isPending ? 'indexing' : 'ready'}
      className={error ? `${className} pointer-events-auto` : working ? className : 'sr-only'}
    >
      {error && (
        <>
          <span className="text-alarm">Indexing for search failed.</span> <ErrorText error={error} />{' '}
          <TryAgain />
        </>
      )}
      {working && (
        <>
          Indexing for search… <span aria-hidden>{percent}</span>
        </>
      )}
      {isSuccess && percent && 'The runs can be searched.'}
    </p>
  );
}

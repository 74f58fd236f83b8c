import { useQuery, useQueryClient } from '@tanstack/react-query';
import { type ReactNode, useEffect } from 'react';
import { rollBackUnfinished } from '@/lib/release/browser/unfinished';
import { visible } from '@/lib/text/visible';
import { FilePickers } from './FilePickers';
import type { Importing } from './useImport';

const KEY = ['unfinished imports'];

/** Tells of imports that a reload or a closed tab cut off. A page cannot open their files again by itself. */
export function UnfinishedImports({ importing }: { importing: Importing }): ReactNode {
  const client = useQueryClient();
  const { data: titles = [] } = useQuery({ queryKey: KEY, queryFn: rollBackUnfinished });
  const { busy } = importing;
  useEffect(() => {
    if (busy) client.setQueryData(KEY, []);
  }, [client, busy]);
  if (titles.length === 0) return null;

  return (
    <section
      aria-label="Unfinished import"
      className="flex flex-wrap items-center gap-x-4 gap-y-2 border-l-2 border-alarm bg-wash px-4 py-2 print:hidden"
    >
      <p role="alert" className="min-w-0 flex-1 basis-72 wrap-anywhere">
        <strong className="font-semibold">
          The import of {titles.map((title) => `“${visible(title)}”`).join(' and ')} was interrupted.
        </strong>{' '}
        None of it was kept, and what you had before is as it was. To try again, drop or choose its files.
      </p>
      <FilePickers onChoose={importing.start} />
      <button type="button" className="button" onClick={() => client.setQueryData(KEY, [])}>
        Dismiss
      </button>
    </section>
  );
}

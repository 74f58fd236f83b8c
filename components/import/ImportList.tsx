import { useMutation, useQueryClient } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { ErrorText, Notice } from '@/components/ui/Notice';
import { navigate } from '@/components/view/location';
import { removeImports } from '@/lib/release/browser/assembly';
import type { Release } from '@/lib/release/browser/releases';
import { countOf } from '@/lib/text/numbers';
import { visible } from '@/lib/text/visible';

interface ImportListProps {
  release: Release;
  onRemoved: (releaseIsGone: boolean) => void;
}

const when = (time: number): string =>
  new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export function ImportList({ release, onRemoved }: ImportListProps): ReactNode {
  const client = useQueryClient();
  const removal = useMutation({
    async mutationFn(ids: string[]) {
      await removeImports(release, ids);
      await client.invalidateQueries({ queryKey: ['store'] });
      const gone = !release.packed && ids.length === release.imports.length;
      if (gone) navigate('?', { replace: true });
      onRemoved(gone);
    },
  });

  const removeButton = (text: string, name: string, ids: string[]): ReactNode => (
    <button
      type="button"
      className="button"
      aria-label={name}
      disabled={removal.isPending}
      onClick={() => removal.mutate(ids)}
    >
      {text}
    </button>
  );

  return (
    <section className="space-y-2">
      <h2 className="section-title border-b pb-1">Imports in this release</h2>
      <ul className="space-y-1.5">
        {release.imports.map(({ id, title, fileCount, importedAt }) => (
          <li key={id} className="flex items-center gap-3">
            <span className="min-w-0 flex-1 wrap-anywhere">
              {visible(title)}{' '}
              <span className="text-muted">
                · {countOf(fileCount, 'file')} · {when(importedAt)}
              </span>
            </span>
            {removeButton('Remove', `Remove ${visible(title)}`, [id])}
          </li>
        ))}
      </ul>
      <p className="flex items-center justify-between gap-3 text-muted">
        Removing an import leaves your files, and your own work, as they are.
        {release.imports.length > 1 &&
          removeButton(
            'Remove all',
            'Remove all imports',
            release.imports.map(({ id }) => id),
          )}
      </p>
      {removal.isError && (
        <Notice tone="error" title="Nothing was removed.">
          <ErrorText error={removal.error} />
        </Notice>
      )}
    </section>
  );
}

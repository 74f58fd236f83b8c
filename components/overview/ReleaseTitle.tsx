import { useMutation, useQueryClient } from '@tanstack/react-query';
import { type ReactNode, useRef, useState } from 'react';
import { useRelease } from '@/components/data/release';
import { ErrorText, Notice } from '@/components/ui/Notice';
import { renameRelease } from '@/lib/release/browser/assembly';
import { removeReleaseName, saveReleaseName } from '@/lib/release/browser/saved';
import { storageKeyOf } from '@/lib/release/browser/stored-release';
import { visible } from '@/lib/text/visible';

/** A new name is kept in this browser. A packed release still shows the one that others know it by. */
export function ReleaseTitle(): ReactNode {
  const release = useRelease();
  const { ownTitle = release.title } = release;
  const client = useQueryClient();
  const button = useRef<HTMLButtonElement>(null);
  const [draft, setDraft] = useState<string | null>(null);
  const close = (): void => {
    setDraft(null);
    button.current?.focus();
  };
  const renaming = useMutation({
    async mutationFn(title: string) {
      if (!release.packed) await renameRelease(release, title);
      else if (title === ownTitle) await removeReleaseName(storageKeyOf(release));
      else await saveReleaseName({ release: storageKeyOf(release), title });
      await client.invalidateQueries({ queryKey: ['store'] });
    },
    onSuccess: close,
  });

  return (
    <>
      <div className="flex flex-wrap items-baseline gap-x-3">
        <h1 className="page-title">{visible(release.title)}</h1>
        <button
          ref={button}
          type="button"
          className="link py-1 text-[13px]"
          aria-expanded={draft !== null}
          onClick={() => setDraft(draft === null ? release.title : null)}
        >
          Rename
        </button>
        {ownTitle !== release.title && (
          <p className="text-[13px] wrap-anywhere text-muted">
            Renamed in this browser from “{visible(ownTitle)}”.{' '}
            <button type="button" className="link py-1" onClick={() => renaming.mutate(ownTitle)}>
              Restore that name
            </button>
          </p>
        )}
      </div>
      {draft !== null && (
        <form
          className="my-2 flex gap-2"
          onKeyDown={({ key }) => key === 'Escape' && close()}
          onSubmit={(event) => {
            event.preventDefault();
            renaming.mutate(draft.trim());
          }}
        >
          <input
            autoFocus
            aria-label="New name"
            maxLength={200}
            className="field max-w-md min-w-0 flex-1"
            value={draft}
            onFocus={({ target }) => target.select()}
            onChange={({ target }) => setDraft(target.value)}
          />
          <button className="button button-primary" disabled={!draft.trim() || renaming.isPending}>
            Save
          </button>
          <button type="button" className="button" onClick={close}>
            Cancel
          </button>
        </form>
      )}
      {renaming.isError && (
        <Notice tone="error" title="The release was not renamed.">
          <ErrorText error={renaming.error} />
        </Notice>
      )}
    </>
  );
}

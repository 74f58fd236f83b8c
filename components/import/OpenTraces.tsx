import { type ReactNode, useRef, useState } from 'react';
import type { ChosenFile } from '@/lib/store/browser/chosen-files';
import type { Release } from '@/lib/store/browser/releases';
import { visible } from '@/lib/text/visible';
import { FilePickers } from './FilePickers';
import { FormatList } from './FormatList';
import { ImportList } from './ImportList';
import type { Importing } from './useImport';

interface OpenTracesProps {
  release: Release | null;
  importing: Importing;
}

/** The dialog in which files are added to a release, and taken out again. */
export function OpenTraces({ release, importing }: OpenTracesProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const [asNewRelease, setAsNewRelease] = useState(false);
  const close = (): void => dialog.current?.close();

  const choose = (files: ChosenFile[]): void => {
    importing.start(files, { asNewRelease });
    setAsNewRelease(false);
    close();
  };

  return (
    <>
      <button type="button" className="button" onClick={() => dialog.current?.showModal()}>
        Open traces
      </button>
      <dialog
        ref={dialog}
        aria-labelledby="open-traces"
        className="m-auto w-xl max-w-[calc(100vw-2rem)] space-y-5 rounded-sm border bg-page p-5 text-ink backdrop:bg-[#0007]"
      >
        <div className="flex items-baseline justify-between">
          <h2 id="open-traces" className="page-title">
            Open traces
          </h2>
          <button type="button" className="button" onClick={close}>
            Close
          </button>
        </div>
        {release && !release.packed && (
          <fieldset className="space-y-1">
            <legend className="sr-only">Where the files go</legend>
            {[false, true].map((choice) => (
              <label key={String(choice)} className="flex items-center gap-2 py-0.5">
                <input
                  type="radio"
                  name="destination"
                  checked={asNewRelease === choice}
                  onChange={() => setAsNewRelease(choice)}
                />
                {choice ? 'Start a new release' : `Add to ${visible(release.title)}`}
              </label>
            ))}
          </fieldset>
        )}
        {release?.packed && !release.bundled && (
          <p className="leading-relaxed">
            Traces start a release of their own. Reports and task files alone are laid over{' '}
            {visible(release.title)}.
          </p>
        )}
        <div className="flex flex-wrap items-center gap-3">
          <FilePickers onChoose={choose} />
          <span className="text-muted">or drop them on any page. Nothing is uploaded.</span>
        </div>
        {release && release.imports.length > 0 && (
          <ImportList
            release={release}
            onRemoved={(releaseIsGone) => {
              importing.latest.reset();
              if (releaseIsGone) close();
            }}
          />
        )}
        <FormatList />
      </dialog>
    </>
  );
}

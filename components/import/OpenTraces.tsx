import { type ReactNode, useRef, useState } from 'react';
import { EVERYWHERE } from '@/components/keys/bindings';
import { useKeys } from '@/components/keys/useKeys';
import { Dialog } from '@/components/ui/Dialog';
import type { ChosenFile } from '@/lib/release/browser/chosen-files';
import type { Release } from '@/lib/release/browser/releases';
import { visible } from '@/lib/text/visible';
import { FilePickers } from './FilePickers';
import { FormatList } from './FormatList';
import { ImportList } from './ImportList';
import type { Importing } from './useImport';

interface OpenTracesProps {
  release: Release | null;
  importing: Importing;
}

const DIALOG_ID = 'open-traces';

export function showOpenTraces(): void {
  document.querySelector<HTMLDialogElement>(`#${DIALOG_ID}`)?.showModal();
}

/** The dialog in which files are added to a release, and taken out again. */
export function OpenTraces({ release, importing }: OpenTracesProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const [asNewRelease, setAsNewRelease] = useState(false);
  useKeys([{ key: 'o', does: 'Open traces', press: showOpenTraces }], EVERYWHERE);
  const close = (): void => dialog.current?.close();

  const choose = (files: ChosenFile[]): void => {
    importing.start(files, { asNewRelease });
    setAsNewRelease(false);
    close();
  };

  return (
    <>
      <button type="button" className="button" onClick={showOpenTraces}>
        Open traces
      </button>
      <Dialog ref={dialog} id={DIALOG_ID} title="Open traces">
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
            Traces start a release of their own. Task files, and reports on its runs, are laid over{' '}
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
              importing.dismiss();
              if (releaseIsGone) close();
            }}
          />
        )}
        <FormatList />
      </Dialog>
    </>
  );
}

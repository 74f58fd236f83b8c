import { Fragment, type ReactNode, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { Dialog } from '@/components/ui/Dialog';
import { type Binding, EVERYWHERE, LIST_KEY, listKeys } from './bindings';
import { keyCaps } from './chords';
import { useKeys } from './useKeys';

/** The button and the dialog that list the keys in force. */
export function KeyList(): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const [places, setPlaces] = useState<ReturnType<typeof listKeys>>([]);
  const open = (): void => {
    flushSync(() => setPlaces(listKeys()));
    dialog.current?.showModal();
  };
  useKeys([{ key: LIST_KEY, does: 'List the keys', press: open }], EVERYWHERE);

  return (
    <>
      <button
        type="button"
        className="button gap-1.5 max-sm:absolute max-sm:top-1 max-sm:right-4 max-sm:py-0.5"
        aria-keyshortcuts={LIST_KEY}
        onClick={open}
      >
        <kbd aria-hidden className="text-xs text-muted">
          {LIST_KEY}
        </kbd>
        Keys
      </button>
      <Dialog ref={dialog} title="Keys">
        <div className="gap-x-8 sm:columns-2">
          {places.map(([place, bindings]) => (
            <section key={place} aria-label={place} className="break-inside-avoid pb-4">
              <h3 className="section-title mb-1.5 border-b pb-1">{place}</h3>
              <dl className="grid grid-cols-[minmax(4.5rem,max-content)_1fr] items-baseline gap-x-3 gap-y-1">
                {bindings.map((binding) => (
                  <Line key={binding.key} binding={binding} />
                ))}
              </dl>
            </section>
          ))}
        </div>
        <p className="-mt-4 text-muted">
          Tab reaches every control, and Esc closes a dialog. In a field, keys type.
        </p>
      </Dialog>
    </>
  );
}

function Line({ binding: { key, does } }: { binding: Binding }): ReactNode {
  return (
    <>
      <dt className="text-xs text-muted">
        {key.split(' ').map((chord, at) => (
          <Fragment key={at}>
            {at > 0 && ' then '}
            <kbd className="rounded-sm border bg-wash px-1.5 text-ink">{keyCaps(chord)}</kbd>
          </Fragment>
        ))}
      </dt>
      <dd>{does}</dd>
    </>
  );
}

import { type ReactNode, useRef, useState } from 'react';
import { Dialog } from '@/components/ui/Dialog';
import { setParams } from '@/components/view/location';
import { visible } from '@/lib/text/visible';
import { type Column, type Layout, shownColumns } from './columns';

export function ColumnChooser({
  columns,
  layout,
}: {
  columns: readonly Column<never>[];
  layout: Layout;
}): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  // A result may have hundreds of columns, and most readers never ask.
  const [asked, setAsked] = useState(false);
  const open = (): void => {
    setAsked(true);
    dialog.current?.showModal();
  };
  const groups = asked ? [...new Set(columns.map(({ group }) => group))] : [];
  const { prefix } = layout;
  const shown = shownColumns(columns, layout).map(({ id }) => id);
  const toggle = (id: string): void =>
    setParams(
      { [`${prefix}columns`]: shown.includes(id) ? shown.filter((other) => other !== id) : [...shown, id] },
      { replace: true },
    );

  return (
    <>
      <button type="button" className="button" onClick={open}>
        Columns
      </button>
      <Dialog ref={dialog} title="Columns">
        {groups.map((group) => (
          <fieldset key={group ?? ''} className="min-w-0">
            <legend className={group ? 'section-title mb-1' : 'sr-only'}>{group ?? 'Columns to show'}</legend>
            <div className="grid grid-cols-2 gap-x-4 sm:grid-cols-3">
              {columns
                .filter((column) => column.group === group)
                .map(({ id, title, shown: when }) => (
                  <label key={id} className="flex min-h-7 items-center gap-2 wrap-anywhere">
                    <input
                      type="checkbox"
                      checked={shown.includes(id)}
                      disabled={when === 'always' || (shown.length === 1 && shown[0] === id)}
                      onChange={() => toggle(id)}
                    />
                    {visible(title)}
                  </label>
                ))}
            </div>
          </fieldset>
        ))}
        <div className="flex items-center justify-between gap-4">
          <p className="text-muted">
            A heading sorts. To resize, drag its edge, or press Shift+← or Shift+→ on it.
          </p>
          <button
            type="button"
            className="button"
            onClick={() => setParams({ [`${prefix}columns`]: null, [`${prefix}widths`]: null })}
          >
            Reset
          </button>
        </div>
      </Dialog>
    </>
  );
}

import { type ReactNode, useState } from 'react';
import { useTables } from '@/components/data/useTables';
import { Select } from '@/components/ui/Select';
import { Link } from '@/components/view/Link';
import { setParams } from '@/components/view/location';
import { MOST_COLUMNS, readCounterparts } from '@/lib/sql/queries/counterparts';
import { clip } from '@/lib/text/visible';
import { RunPicker } from './RunPicker';

/** Changes, adds and removes the runs compared. */
export function ColumnControls({ ids }: { ids: readonly string[] }): ReactNode {
  const [picking, setPicking] = useState<number | null>(null);
  const picker = (column: number, text: string, label?: string): ReactNode => (
    <button
      type="button"
      className="link py-1"
      aria-label={label}
      aria-expanded={picking === column}
      onClick={() => setPicking(picking === column ? null : column)}
    >
      {text}
    </button>
  );

  return (
    <>
      <div className="flex flex-wrap gap-x-6 gap-y-1 text-[13px]">
        {ids.map((id, column) => (
          <div key={id} className="flex max-w-full flex-wrap items-center gap-x-2">
            <Repeats ids={ids} column={column} />
            {picker(column, 'Change', `Change column ${column + 1}`)}
            {ids.length > 2 && (
              <Link
                params={{ run: ids.toSpliced(column, 1), row: null }}
                aria-label={`Remove column ${column + 1}`}
                className="link py-1"
              >
                Remove
              </Link>
            )}
          </div>
        ))}
        {ids.length < MOST_COLUMNS && picker(ids.length, 'Add a run')}
      </div>
      {picking !== null && <RunPicker key={picking} ids={ids} column={picking} />}
    </>
  );
}

/** A choice among the counterparts under the column's own defence, where there are several. */
function Repeats({ ids, column }: { ids: readonly string[]; column: number }): ReactNode {
  const id = ids[column] ?? '';
  const { data: counterparts = [] } = useTables(readCounterparts, id);
  const repeats = counterparts
    .filter(({ defence }) => defence === counterparts[0]?.defence)
    .map(({ run_id }) => run_id)
    .filter((other) => other === id || !ids.includes(other))
    .sort();
  const label = `Column ${column + 1}`;
  if (repeats.length < 2) return <span className="text-muted">{label}</span>;
  return (
    <Select
      label={label}
      value={id}
      options={repeats.map((value, at) => ({
        value,
        text: `${at + 1} of ${repeats.length}: ${clip(value)}`,
      }))}
      onChange={(chosen) => setParams({ run: ids.with(column, chosen), row: null })}
    />
  );
}

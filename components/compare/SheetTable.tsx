import { Fragment, type ReactNode } from 'react';
import { Link } from '@/components/view/Link';
import type { Line, SheetRow } from '@/lib/reports/compare/sheet';
import { visible } from '@/lib/text/visible';
import { VerdictGlyph } from './SheetDrawing';

export interface SheetProps {
  columns: { id: string; name: string; about: string; outcome: string }[];
  sheet: SheetRow[];
}

const TONES = { strong: 'font-semibold', plain: '', quiet: 'text-muted' };
const CELL = 'px-1 py-1.5 text-left align-top font-normal wrap-anywhere sm:px-3';

export function goToRow(number: number): void {
  const row = document.getElementById(`row-${number}`);
  row?.focus({ preventScroll: true });
  row?.scrollIntoView({ block: 'center' });
}

export function SheetTable({ columns, sheet, narrow }: SheetProps & { narrow: boolean }): ReactNode {
  return (
    <table aria-label="Aligned calls" className="w-full table-fixed text-xs leading-snug sm:text-[13px]">
      <thead>
        <tr className="border-b border-ink">
          <th scope="col" className="w-7 sm:w-28">
            <span className="sr-only">Row</span>
          </th>
          {columns.map(({ id, name, about, outcome }) => (
            <th key={id} scope="col" className={CELL}>
              <Link view="run" params={{ run: id }} className="link text-sm font-semibold">
                {visible(name)}
              </Link>
              <p className="text-muted">{visible(about)}</p>
              <p>{outcome}</p>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {sheet.map(({ number, difference, cells }, index) => (
          <tr
            key={index}
            id={number === null ? undefined : `row-${number}`}
            tabIndex={number === null ? undefined : -1}
            className={`border-b -outline-offset-2 ${difference === 'first' ? 'bg-selected' : ''}`}
          >
            <th scope="row" className={`${CELL} text-muted`}>
              {number ?? <span className="max-sm:sr-only">policy</span>}
              {difference && <span aria-hidden> ≠</span>}
              {difference === 'later' && <span className="sr-only"> differs</span>}
              {difference === 'first' && (
                <p className="font-semibold text-ink max-sm:sr-only">First divergence</p>
              )}
            </th>
            <Cells columns={columns} cells={cells} isPolicy={number === null} narrow={narrow} />
          </tr>
        ))}
      </tbody>
    </table>
  );
}

type CellsProps = Pick<SheetProps, 'columns'> & { cells: Line[][]; isPolicy: boolean; narrow: boolean };

function Cells({ columns, cells, isPolicy, narrow }: CellsProps): ReactNode {
  // On a phone, one run's policy takes the width that the others leave empty.
  const spans = narrow && isPolicy && cells.filter((lines) => lines.length > 0).length === 1;
  return columns.map(({ id, name }, column) => {
    const lines = cells[column] ?? [];
    if (spans && lines.length === 0) return null;
    return (
      <td
        key={id}
        colSpan={spans ? columns.length : 1}
        className={`${CELL} ${isPolicy && lines.length > 0 ? 'bg-wash' : ''}`}
      >
        {spans && <p className="font-semibold">{visible(name)}’s policy</p>}
        {lines.map((line, at) => (
          <SheetLine key={at} line={line} run={id} />
        ))}
      </td>
    );
  });
}

/** Lets a long name break after an underscore rather than inside a word. */
function breakable(text: string): ReactNode {
  return visible(text)
    .split(/(?<=_)(?=\D)/)
    .map((piece, index) => (
      <Fragment key={index}>
        {index > 0 && <wbr />}
        {piece}
      </Fragment>
    ));
}

function SheetLine({ line: { phrase, tone, mark }, run }: { line: Line; run: string }): ReactNode {
  return (
    <p className={TONES[tone]}>
      {mark && (
        <svg width={12} height={12} aria-hidden className="mr-1 inline align-[-1px]">
          <VerdictGlyph mark={mark} x={6} y={6} />
        </svg>
      )}
      {phrase.map((part, index) =>
        typeof part === 'string' ? (
          visible(part)
        ) : (
          <Link key={index} view="run" params={{ run, seq: part.seq }} className="link">
            {breakable(part.text)}
          </Link>
        ),
      )}
    </p>
  );
}

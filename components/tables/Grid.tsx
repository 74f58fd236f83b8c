import type { ReactNode } from 'react';
import { cellParam, tableParams } from '@/components/data/table-address';
import { Defined } from '@/components/ui/Term';
import { Link } from '@/components/view/Link';
import type { CellAddress } from '@/lib/reports/tables/compile';
import type { Cell, Table } from '@/lib/reports/tables/compute';
import type { Measure } from '@/lib/reports/tables/definition';
import { dimensionNamed } from '@/lib/reports/tables/dimensions';
import { cellText, columnTitle, failureLines } from '@/lib/reports/tables/format';
import { visible } from '@/lib/text/visible';
import { CAVEAT_MARK } from './Notes';
import type { Span } from './pages';
import { PINNED, repeatedHeadings, RowHeadings } from './RowHeadings';

interface GridProps {
  table: Table;
  rows: Span;
  columns: Span;
  selected?: CellAddress | null;
}

/** The table itself, ruled as in a paper. Every cell is a link to its own explanation. */
export function Grid({ table, rows, columns, selected }: GridProps): ReactNode {
  const { title, rows: by, across, measures } = table.definition;
  const shownRows = table.rows.slice(rows.start, rows.end);
  const shownColumns = table.columns.slice(columns.start, columns.end);
  const place = {
    ...tableParams(table.definition, table.options),
    row: rows.start > 0 ? rows.start + 1 : null,
    column: columns.start > 0 ? columns.start + 1 : null,
  };

  return (
    <div className="relative overflow-x-auto">
      <table
        aria-label={visible(title)}
        className={`border-y-2 border-ink text-[13px] ${shownColumns.length > 3 ? 'w-full' : 'sm:min-w-lg'}`}
      >
        <thead className="border-b border-ink align-bottom [&_th]:px-2 [&_th]:py-1.5 [&_th]:font-semibold">
          {across && (
            <tr>
              {by.length > 0 && <td colSpan={by.length} />}
              <th scope="colgroup" colSpan={shownColumns.length} className="border-b">
                <span className="sticky inset-x-2">{visible(dimensionNamed(across).title)}</span>
              </th>
            </tr>
          )}
          <tr>
            {by.map((name, at) => (
              <th key={name} scope="col" className={`text-left ${at === 0 ? PINNED : ''}`}>
                {visible(dimensionNamed(name).title)}
              </th>
            ))}
            {shownColumns.map((column, at) => (
              <th key={at} scope="col" className={`min-w-24 text-right ${across ? 'wrap-anywhere' : ''}`}>
                {across && measures.length > 1 && (
                  <span className="block text-xs font-normal text-muted">
                    {visible(column.measure.title)}
                  </span>
                )}
                <Defined meaning={across ? undefined : visible(column.measure.formula)}>
                  {visible(columnTitle(column))}
                </Defined>
                {column.measure.caveat && <sup title={visible(column.measure.caveat)}>{CAVEAT_MARK}</sup>}
              </th>
            ))}
          </tr>
        </thead>
        <tbody className="align-baseline">
          {shownRows.map((row, at) => {
            const repeated = repeatedHeadings(by, row, shownRows[at - 1]);
            return (
              <tr key={JSON.stringify(row.key)} className={repeated === 0 ? 'border-t first:border-t-0' : ''}>
                <RowHeadings by={by} row={row} repeated={repeated} />
                {shownColumns.map(({ measure }, column) => {
                  const cell = row.cells[columns.start + column];
                  if (!cell) return null;
                  const param = cellParam(cell.address);
                  return (
                    <td key={column} className="p-0">
                      <Link
                        view="tables"
                        params={{ ...place, cell: param }}
                        data-cell={param}
                        aria-current={selected && param === cellParam(selected) ? true : undefined}
                        className="block scroll-mt-[32dvh] scroll-mb-[52dvh] px-2 py-1 text-right -outline-offset-2 *:whitespace-nowrap hover:bg-wash aria-[current]:bg-selected"
                      >
                        <Figures measure={measure} cell={cell} />
                        {failureLines(table.definition, measure, cell).map((line) => (
                          <span
                            key={line}
                            className={`block text-[11px] ${cell.ran ? 'text-alarm' : 'text-muted'}`}
                          >
                            {' '}
                            {line}
                          </span>
                        ))}
                      </Link>
                    </td>
                  );
                })}
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}

function Figures({ measure, cell }: { measure: Measure; cell: Cell }): ReactNode {
  const { value, fraction, interval, test } = cellText(measure, cell);
  if (cell.value === null && !cell.bounds) return <span className="text-muted italic">{value}</span>;
  return (
    <>
      <span className="text-sm font-medium">{value}</span>{' '}
      <span className={`text-xs text-muted ${cell.pairing || cell.bounds ? 'block' : ''}`}>{fraction}</span>{' '}
      {interval && <span className="block text-[11px] text-muted">{interval}</span>}{' '}
      {test && <span className="block text-[11px] text-muted">{test}</span>}{' '}
    </>
  );
}

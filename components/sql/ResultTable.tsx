import { useVirtualizer } from '@tanstack/react-virtual';
import { type ReactNode, use, useMemo, useRef } from 'react';
import { ColumnChooser } from '@/components/ui/data-table/ColumnChooser';
import type { Column, Layout } from '@/components/ui/data-table/columns';
import { DataTable, IsTabStop, ROW_HEIGHT } from '@/components/ui/data-table/DataTable';
import { Link } from '@/components/view/Link';
import { useParams } from '@/components/view/location';
import { SQL } from '@/components/view/params';
import type { QueryResult } from '@/lib/sql/queries/user-query';
import { shown } from '@/lib/text/visible';

type Row = unknown[];

const [CHARACTER, PADDING, LONGEST_CELL] = [7.3, 18, 500];

/** A column's id is its position, from 1, since a name can be anything. */
function useResultColumns(result: QueryResult): { columns: Column<Row>[]; layout: Layout } {
  const { result_sort: sort, result_columns: columns, result_widths: widths } = useParams(SQL);
  const by = sort?.replace(/^-/, '');
  const sorting = by && result.columns[Number(by) - 1] !== undefined ? { by, descending: by !== sort } : null;
  return {
    columns: useMemo(() => columnsOf(result), [result]),
    layout: { prefix: 'result_', sorting, columns, widths },
  };
}

export function ResultColumnChooser({ result }: { result: QueryResult }): ReactNode {
  return <ColumnChooser {...useResultColumns(result)} />;
}

export function ResultTable({ result }: { result: QueryResult }): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const { columns, layout } = useResultColumns(result);
  const { by, descending = false } = layout.sorting ?? {};
  const sorted = useMemo(
    () => (by ? sortedRows(result.rows, Number(by) - 1, descending) : result.rows),
    [result, by, descending],
  );
  const virtualizer = useVirtualizer({
    count: sorted.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 8,
  });
  const rows = new Map(virtualizer.getVirtualItems().map(({ index }) => [index, sorted[index] ?? []]));

  return (
    <>
      {by && result.truncated && (
        <p className="text-alarm">Only these first rows are sorted. To sort them all, add ORDER BY.</p>
      )}
      <div
        ref={scroller}
        tabIndex={0}
        role="region"
        aria-label="Result"
        className="max-h-[55vh] scroll-pt-8 overflow-auto font-mono text-xs"
      >
        <DataTable label="Rows" place="On a result’s run_id" {...{ columns, layout, virtualizer, rows }} />
      </div>
    </>
  );
}

function columnsOf({ columns, rows }: QueryResult): Column<Row>[] {
  const sample = rows.slice(0, 200);
  return columns.map((title, at) => {
    // The heading leaves room for its arrow.
    const length = Math.max(title.length + 2, ...sample.map((row) => cellText(row[at]).length));
    return {
      id: String(at + 1),
      title,
      size: Math.ceil(Math.min(length, 60) * CHARACTER) + PADDING,
      isNumeric: sample.some((row) => typeof row[at] === 'number'),
      cell(row) {
        const value = row[at];
        if (value === null) return <span className="text-muted italic">NULL</span>;
        if (title === 'run_id' && typeof value === 'string')
          return <RunLink run={value} seq={row[columns.indexOf('seq')]} />;
        return <span title={cellText(value)}>{cellText(value)}</span>;
      },
    };
  });
}

function RunLink({ run, seq }: { run: string; seq: unknown }): ReactNode {
  return (
    <Link
      view="run"
      params={{ run, seq: typeof seq === 'number' ? seq : null }}
      tabIndex={use(IsTabStop) ? 0 : -1}
      className="link"
    >
      {cellText(run)}
    </Link>
  );
}

export function cellText(value: unknown): string {
  if (value === null) return 'NULL';
  return shown(Array.isArray(value) ? JSON.stringify(value) : String(value), LONGEST_CELL);
}

/** NULL and NaN come last either way, and equal rows keep the query's order. */
export function sortedRows(rows: readonly Row[], at: number, descending: boolean): Row[] {
  const isUnknown = (row: Row): boolean => row[at] === null || Number.isNaN(row[at]);
  const known = rows.filter((row) => !isUnknown(row));
  // An integer too large for a number arrives as its digits.
  const isNumeric = known.every((row) => typeof row[at] !== 'string' || /^-?\d{16,}$/.test(row[at]));
  const keyed = known.map((row) => {
    const value = row[at] as string | number;
    return { row, key: isNumeric && typeof value === 'string' ? BigInt(value) : value };
  });
  const sign = descending ? -1 : 1;
  keyed.sort((a, b) => sign * compareValues(a.key, b.key));
  return [...keyed.map(({ row }) => row), ...rows.filter(isUnknown)];
}

function compareValues<Value>(a: Value, b: Value): number {
  if (!Array.isArray(a) || !Array.isArray(b)) return a < b ? -1 : Number(a > b);
  const differences = a.slice(0, b.length).map((item, at) => compareValues(item, b[at]));
  return differences.find(Boolean) ?? a.length - b.length;
}

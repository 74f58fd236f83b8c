import { FlexRender, type Header, type Row as TableRow, type RowData } from '@tanstack/react-table';
import type { Virtualizer } from '@tanstack/react-virtual';
import { createContext, type CSSProperties, memo, type ReactNode } from 'react';
import { useKeysWithin, useRowKeys } from '@/components/keys/useKeys';
import { DefinedControl } from '@/components/ui/Term';
import { useWidth } from '@/components/ui/useWidth';
import { Link } from '@/components/view/Link';
import { visible } from '@/lib/text/visible';
import type { Column, Layout } from './columns';
import { type Features, NARROWEST, type Table, useDataTable } from './useDataTable';

export const ROW_HEIGHT = 30;
const KEY_STEP = 24;

/** Whether Tab stops at the row that a cell is in. */
export const IsTabStop = createContext(false);

interface DataTableProps<Row> {
  label: string;
  /** Where the rows' keys work, as the list of keys says it. */
  place: string;
  columns: readonly Column<Row>[];
  layout: Layout;
  virtualizer: Virtualizer<HTMLDivElement, Element>;
  /** Those in view that have arrived, by their place in the list. */
  rows: ReadonlyMap<number, Row>;
  /** Keeps the focus on a row whose place changes. */
  keyOf?: (row: Row) => string;
  /** A second line for each row. */
  below?: Pick<Column<Row>, 'title' | 'cell'>;
}

/** A virtualised table, inside its virtualizer's scrolling element, whose columns can be sorted and resized. */
export function DataTable<Row extends RowData>(props: DataTableProps<Row>): ReactNode {
  const { label, place, columns, layout, virtualizer, rows, keyOf, below } = props;
  const [measured, room] = useWidth();
  const table = useDataTable(columns, [...rows.values()], layout, room);
  const { stop, handlers } = useRowKeys(place, virtualizer);
  const places = [...rows.keys()];
  const headers = table.getHeaderGroups()[0]?.headers ?? [];

  const { isResizingColumn, deltaOffset } = table.state.columnResizing;
  const tracks = headers.map(({ column }) => {
    const dragged = column.id === isResizingColumn ? (deltaOffset ?? 0) : 0;
    return `${Math.max(NARROWEST, column.getSize() + dragged)}px`;
  });
  const shown = JSON.stringify(headers.map(({ id }) => id));

  return (
    <div ref={measured}>
      <table
        {...handlers}
        aria-label={label}
        aria-rowcount={virtualizer.options.count + 1}
        className="grid min-w-min [&_tr]:grid-cols-(--tracks)"
        style={{ '--tracks': tracks.join(' ') } as CSSProperties}
      >
        <thead className="sticky top-0 z-10 grid bg-page">
          <tr aria-rowindex={1} className="grid border-b border-muted" onKeyDown={useResizeKeys(table)}>
            {headers.map((header) => (
              <Heading key={header.id} header={header} prefix={layout.prefix} />
            ))}
            {below && <th className="sr-only">{below.title}</th>}
          </tr>
        </thead>
        <tbody className="relative grid" style={{ height: virtualizer.getTotalSize() }}>
          {table.getRowModel().rows.map((row) => {
            const at = places[row.index] ?? 0;
            return (
              <BodyRow
                key={keyOf?.(row.original as Row) ?? at}
                {...{ row, at, columns, shown, below }}
                height={virtualizer.options.estimateSize(at)}
                isTabStop={at === stop}
              />
            );
          })}
        </tbody>
      </table>
    </div>
  );
}

function useResizeKeys(table: Table): ReturnType<typeof useKeysWithin> {
  const resize = ({ target }: Event, by: number): void => {
    const column = table.getVisibleLeafColumns()[(target as Element).closest('th')?.cellIndex ?? -1];
    if (column) table.setColumnSizing((widths) => ({ ...widths, [column.id]: column.getSize() + by }));
  };
  return useKeysWithin('On a column’s heading', [
    { key: 'Shift+ArrowLeft', does: 'Narrow the column', press: (event) => resize(event, -KEY_STEP) },
    { key: 'Shift+ArrowRight', does: 'Widen the column', press: (event) => resize(event, KEY_STEP) },
  ]);
}

function Heading({
  header,
  prefix,
}: { header: Header<Features, RowData> } & Pick<Layout, 'prefix'>): ReactNode {
  const { column } = header;
  const sorted = column.getIsSorted();
  const title = visible(column.columnDef.meta?.title ?? '');
  return (
    <th aria-sort={sorted ? `${sorted}ending` : undefined} className="relative font-semibold">
      <DefinedControl meaning={column.columnDef.meta?.meaning}>
        <Link
          params={{
            [`${prefix}sort`]: column.getNextSortingOrder() === 'desc' ? `-${column.id}` : column.id,
          }}
          title={column.columnDef.meta?.meaning ?? title}
          className={`flex px-2 py-1.5 whitespace-pre -outline-offset-2 hover:bg-wash ${column.columnDef.meta?.isNumeric ? 'justify-end' : ''}`}
        >
          <span className="truncate">{title}</span>
          <span aria-hidden>{sorted && (sorted === 'asc' ? ' ↑' : ' ↓')}</span>
        </Link>
      </DefinedControl>
      <span
        aria-hidden
        title="Drag to resize, or press Shift+← or Shift+→ on the heading"
        className="absolute inset-y-1.5 right-0 w-2 cursor-col-resize touch-none border-r select-none hover:border-r-2 hover:border-accent"
        onMouseDown={header.getResizeHandler()}
        onTouchStart={header.getResizeHandler()}
        onDoubleClick={() => column.resetSize()}
      />
    </th>
  );
}

interface BodyRowProps extends Pick<DataTableProps<never>, 'columns' | 'below'> {
  row: TableRow<Features, RowData>;
  at: number;
  height: number;
  /** Changes with the columns that are shown. */
  shown: string;
  isTabStop: boolean;
}

/** TanStack makes every row anew when any changes, yet scrolling should draw only those that come into view. */
function isSameRow(before: BodyRowProps, after: BodyRowProps): boolean {
  const names = Object.keys(after) as (keyof BodyRowProps)[];
  return names.every((name) =>
    name === 'row' ? before.row.original === after.row.original : before[name] === after[name],
  );
}

const BodyRow = memo(function BodyRow({ row, at, height, below, isTabStop }: BodyRowProps): ReactNode {
  return (
    <tr
      aria-rowindex={at + 2}
      className="absolute grid w-full items-center border-b -outline-offset-2 outline-accent hover:bg-wash has-focus-visible:outline-2"
      style={{ gridTemplateRows: ROW_HEIGHT - 1, top: at * height, height }}
    >
      <IsTabStop value={isTabStop}>
        {row.getVisibleCells().map((cell) => (
          <td
            key={cell.column.id}
            className={`truncate px-2 ${cell.column.columnDef.meta?.isNumeric ? 'text-right' : ''}`}
          >
            <FlexRender cell={cell} />
          </td>
        ))}
      </IsTabStop>
      {below && (
        <td className="col-span-full -mt-2 max-w-[calc(100vw-2rem)] truncate px-2 text-xs">
          {below.cell(row.original as never)}
        </td>
      )}
    </tr>
  );
}, isSameRow);

import {
  type CellContext,
  columnResizingFeature,
  columnSizingFeature,
  columnVisibilityFeature,
  functionalUpdate,
  metaHelper,
  type ReactTable,
  type RowData,
  rowSortingFeature,
  tableFeatures,
  useTable,
} from '@tanstack/react-table';
import { type ReactNode, useMemo } from 'react';
import { setParams } from '@/components/view/location';
import { type Column, fittedWidths, type Layout, parseWidths, shownColumns } from './columns';

export const [NARROWEST, WIDEST] = [48, 1600];

const features = tableFeatures({
  columnSizingFeature,
  columnResizingFeature,
  columnVisibilityFeature,
  rowSortingFeature,
  columnMeta: metaHelper<Column<never>>(),
});

export type Features = typeof features;
export type Table = ReactTable<Features, RowData>;

/** One component for all cells, so that none is mounted again, and loses the focus, when the columns are made anew. */
function Cell({ column, row }: CellContext<Features, RowData>): ReactNode {
  return column.columnDef.meta?.cell(row.original as never);
}

const defaultColumn = { cell: Cell, minSize: NARROWEST, maxSize: WIDEST };

/** A TanStack table of the rows in view, whose state is the URL's. Whoever gives the rows has sorted them. */
export function useDataTable<Row extends RowData>(
  columns: readonly Column<Row>[],
  rows: Row[],
  layout: Layout,
  room: number,
): Table {
  const definitions = useMemo(
    () =>
      columns.map((meta) => ({ id: meta.id, header: meta.title, accessorFn: (row: RowData) => row, meta })),
    [columns],
  );
  const shown = shownColumns(columns, layout);
  const [fitted, own] = [fittedWidths(shown, room), parseWidths(layout.widths)];
  const columnSizing = Object.fromEntries([...fitted, ...own]);
  return useTable<Features, RowData>({
    features,
    columns: definitions,
    data: rows,
    defaultColumn,
    manualSorting: true,
    enableSortingRemoval: false,
    sortDescFirst: false,
    // Browsers ration changes to the URL, so a drag is written once.
    columnResizeMode: 'onEnd',
    state: {
      columnSizing,
      columnVisibility: Object.fromEntries(columns.map(({ id }) => [id, fitted.has(id)])),
      sorting: layout.sorting ? [{ id: layout.sorting.by, desc: layout.sorting.descending }] : [],
    },
    onColumnSizingChange(update) {
      const widths = Object.entries(functionalUpdate(update, columnSizing))
        .filter(([id, width]) => width !== fitted.get(id))
        .map(([id, width]) => `${id}:${Math.round(Math.min(Math.max(width, NARROWEST), WIDEST))}`);
      setParams({ [`${layout.prefix}widths`]: widths }, { replace: true });
    },
  });
}

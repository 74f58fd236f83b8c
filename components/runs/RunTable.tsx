import { useVirtualizer } from '@tanstack/react-virtual';
import { type ReactNode, useEffect, useMemo, useRef } from 'react';
import type { FilterProps } from '@/components/data/WithFilter';
import { SnippetLine } from '@/components/search/SnippetLine';
import { type Column, type Layout, shownColumns } from '@/components/ui/data-table/columns';
import { DataTable, ROW_HEIGHT } from '@/components/ui/data-table/DataTable';
import { ErrorText, Notice, TryAgain } from '@/components/ui/Notice';
import { isOwnValue, type ListedRun, type Sorting } from '@/lib/sql/queries/run-list';
import { useRunWindow } from './useRunWindow';

const SNIPPET_HEIGHT = 20;

// Where each list was scrolled to, so that Back from a run returns to the same rows.
const scrolledTo = new Map<string, number>();

interface RunTableProps extends FilterProps {
  /** Tells one list from another. */
  listKey: string;
  columns: readonly Column<ListedRun>[];
  layout: Layout & { sorting: Sorting };
  total: number;
}

/** DuckDB filters and sorts. Only the rows in view are fetched and drawn. */
export function RunTable({ listKey, contents, filter, columns, layout, total }: RunTableProps): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const { search } = filter;
  const virtualizer = useVirtualizer({
    count: total,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT + (search ? SNIPPET_HEIGHT : 0),
    // Each snippet costs a document.
    overscan: search ? 1 : 4,
    // Otherwise the new rows are made in the same task that styles and paints them.
    useFlushSync: false,
    initialOffset: scrolledTo.get(listKey),
  });
  useEffect(() => virtualizer.scrollToOffset(scrolledTo.get(listKey) ?? 0), [virtualizer, listKey]);
  const slots = virtualizer.getVirtualItems();
  const values = shownColumns(columns, layout)
    .map(({ id }) => id)
    .filter(isOwnValue);
  const { runs, error } = useRunWindow(filter, layout.sorting, { withLimits: contents.byLimit > 0, values }, [
    slots[0]?.index ?? 0,
    slots.at(-1)?.index ?? 0,
  ]);
  const below = useMemo(
    () =>
      search
        ? { title: 'Match', cell: ({ run_id }: ListedRun) => <SnippetLine runId={run_id} search={search} /> }
        : undefined,
    [search],
  );

  if (error)
    return (
      <Notice tone="error" title="The runs could not be listed.">
        <ErrorText error={error} /> <TryAgain />
      </Notice>
    );

  return (
    <div
      ref={scroller}
      className="max-h-[calc(100dvh-11.25rem)] scroll-pt-8 overflow-auto border-b text-[13px]"
      onScroll={(event) => scrolledTo.set(listKey, event.currentTarget.scrollTop)}
    >
      <DataTable
        label="Runs"
        place="In the list of runs"
        rows={runs}
        {...{ columns, layout, virtualizer, below }}
      />
    </div>
  );
}

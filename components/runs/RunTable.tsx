import { useVirtualizer } from '@tanstack/react-virtual';
import { memo, type ReactNode, useEffect, useMemo, useRef } from 'react';
import { useRowKeys } from '@/components/keys/useRowKeys';
import { SnippetLine } from '@/components/search/SnippetLine';
import { ErrorText, Notice } from '@/components/ui/Notice';
import { TryAgain } from '@/components/ui/TryAgain';
import { Link } from '@/components/view/Link';
import type { FilterProps } from '@/components/data/WithFilter';
import type { ListedRun, Sorting } from '@/lib/sql/queries/run-list';
import { type Column, columnsFor, IsTabStop } from './columns';
import { useRunWindow } from './useRunWindow';

const [ROW_HEIGHT, SNIPPET_HEIGHT] = [30, 20];

// Where each list was scrolled to, so that Back from a run returns to the same rows.
const scrolledTo = new Map<string, number>();

interface RunTableProps extends FilterProps {
  /** Tells one list from another. */
  listKey: string;
  sorting: Sorting;
  total: number;
}

/** DuckDB filters and sorts. Only the rows in view are fetched and drawn. */
export function RunTable({ listKey, contents, filter, sorting, total }: RunTableProps): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const { search } = filter;
  const height = ROW_HEIGHT + (search ? SNIPPET_HEIGHT : 0);
  const virtualizer = useVirtualizer({
    count: total,
    getScrollElement: () => scroller.current,
    estimateSize: () => height,
    // Each snippet costs a document.
    overscan: search ? 1 : 4,
    // Otherwise the new rows are made in the same task that styles and paints them.
    useFlushSync: false,
    initialOffset: scrolledTo.get(listKey),
  });
  useEffect(() => virtualizer.scrollToOffset(scrolledTo.get(listKey) ?? 0), [virtualizer, listKey]);
  const slots = virtualizer.getVirtualItems();
  const { runs, error } = useRunWindow(
    { contents, filter },
    sorting,
    slots[0]?.index ?? 0,
    slots.at(-1)?.index ?? 0,
  );
  const { stop, handlers } = useRowKeys('In the list of runs', virtualizer);

  const columns = useMemo(() => columnsFor(contents), [contents]);

  if (error)
    return (
      <Notice tone="error" title="The runs could not be listed.">
        <ErrorText error={error} /> <TryAgain />
      </Notice>
    );

  return (
    <div
      ref={scroller}
      className="max-h-[calc(100dvh-10.75rem)] scroll-pt-8 overflow-auto border-b text-[13px]"
      onScroll={(event) => scrolledTo.set(listKey, event.currentTarget.scrollTop)}
    >
      <table {...handlers} aria-label="Runs" aria-rowcount={total + 1} className="grid min-w-min">
        <thead className="sticky top-0 z-10 grid bg-page">
          <tr
            aria-rowindex={1}
            className="grid border-b border-muted"
            style={{ gridTemplateColumns: tracksOf(columns) }}
          >
            {columns.map(({ id, title }) => {
              const sorted = id === sorting.by && (sorting.descending ? 'desc' : 'asc');
              return (
                <th
                  key={title}
                  aria-sort={sorted ? `${sorted}ending` : undefined}
                  className="text-left font-semibold whitespace-nowrap"
                >
                  {id ? (
                    <Link
                      params={{ sort: sorted === 'asc' ? `-${id}` : id }}
                      className="block px-2 py-1.5 -outline-offset-2 hover:bg-wash"
                    >
                      {title}
                      <span aria-hidden>{sorted && (sorted === 'asc' ? ' ↑' : ' ↓')}</span>
                    </Link>
                  ) : (
                    <span className="block px-2 py-1.5">{title}</span>
                  )}
                </th>
              );
            })}
            {search && <th className="sr-only">Match</th>}
          </tr>
        </thead>
        <tbody className="relative grid" style={{ height: virtualizer.getTotalSize() }}>
          {[...runs].map(([place, run]) => (
            <Row key={run.run_id} {...{ run, place, columns, height, search }} isTabStop={place === stop} />
          ))}
        </tbody>
      </table>
    </div>
  );
}

const tracksOf = (columns: readonly Column[]): string => columns.map(({ track }) => track).join(' ');

interface RowProps {
  run: ListedRun;
  place: number;
  columns: readonly Column[];
  height: number;
  search: FilterProps['filter']['search'];
  isTabStop: boolean;
}

/** Scrolling draws only the rows that are new. */
const Row = memo(function Row({ run, place, columns, height, search, isTabStop }: RowProps): ReactNode {
  return (
    <tr
      aria-rowindex={place + 2}
      className="absolute grid w-full items-center border-b -outline-offset-2 outline-accent hover:bg-wash has-focus-visible:outline-2"
      style={{
        gridTemplateColumns: tracksOf(columns),
        gridTemplateRows: ROW_HEIGHT - 1,
        top: place * height,
        height,
      }}
    >
      <IsTabStop value={isTabStop}>
        {columns.map(({ title, cell }) => (
          <td key={title} className="truncate px-2">
            {cell(run)}
          </td>
        ))}
      </IsTabStop>
      {search && (
        <td className="col-span-full -mt-2 max-w-[calc(100vw-2rem)] truncate px-2 text-xs">
          <SnippetLine runId={run.run_id} search={search} />
        </td>
      )}
    </tr>
  );
});

import { useVirtualizer } from '@tanstack/react-virtual';
import { type ReactNode, useCallback, useEffect, useLayoutEffect, useMemo, useRef, useState } from 'react';
import { useRelease } from '@/components/data/release';
import type { FilterProps } from '@/components/data/WithFilter';
import { SnippetLine } from '@/components/search/SnippetLine';
import { type Column, type Layout, shownColumns } from '@/components/ui/data-table/columns';
import { DataTable, ROW_HEIGHT } from '@/components/ui/data-table/DataTable';
import { ErrorText, Notice, TryAgain } from '@/components/ui/Notice';
import { isOwnValue, type ListedRun, type Sorting } from '@/lib/sql/queries/run-list';
import { placeIn, STEP, useRunWindow } from './useRunWindow';

const SNIPPET_HEIGHT = 20;

/** The fewest of which one can move by itself and be outvoted. */
const ANCHORS = 3;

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
  const values = shownColumns(columns, layout)
    .map(({ id }) => id)
    .filter(isOwnValue);
  const [[offset, limit], setStretch] = useState<[number, number]>([0, 2 * STEP]);
  const wanted = { listKey, offset, limit, withLimits: contents.byLimit > 0, values };
  const { runs, shift, error } = useRunWindow(filter, layout.sorting, wanted);
  const height = ROW_HEIGHT + (search ? SNIPPET_HEIGHT : 0);
  // Each snippet costs a document.
  const overscan = search ? 1 : 4;
  const virtualizer = useVirtualizer({
    count: total,
    getScrollElement: () => scroller.current,
    estimateSize: () => height,
    overscan,
    // Holds the rows in view in place as others arrive above them, and never sticks to the end.
    getItemKey: useCallback((index: number) => index - shift, [shift]),
    anchorTo: 'end',
    scrollEndThreshold: -1,
    // Otherwise the new rows are made in the same task that styles and paints them.
    useFlushSync: false,
    initialOffset: placeIn(listKey).scrollTop,
    onChange({ range }) {
      const { startIndex = 0, endIndex = 0 } = range ?? {};
      const from = Math.floor(Math.max(0, startIndex - overscan) / STEP) * STEP;
      const length = Math.ceil((endIndex - startIndex + 1 + 2 * overscan) / STEP + 1) * STEP;
      if (from !== offset || length !== limit) setStretch([from, length]);
    },
  });
  const hasRuns = runs.size > 0;
  useEffect(() => virtualizer.scrollToOffset(placeIn(listKey).scrollTop), [virtualizer, listKey, hasRuns]);
  const runsAt = (indexes: number[]): Map<number, ListedRun> =>
    new Map(indexes.flatMap((index) => (runs.has(index) ? [[index, runs.get(index) as ListedRun]] : [])));

  const isLive = useRelease().packed?.live;
  const notePlace = (scrollTop: number): void => {
    const place = placeIn(listKey);
    // On the way back to a list, its anchors are all that tells where its rows have gone.
    if (!hasRuns && place.anchors.size > 0) return;
    const first = Math.floor(scrollTop / height);
    // Whoever is at the top sees new runs arrive there.
    const held = isLive && scrollTop > 0 ? Array.from({ length: ANCHORS }, (_, at) => first + at) : [];
    Object.assign(place, { scrollTop, shift, anchors: runsAt(held) });
  };
  useLayoutEffect(() => {
    const place = placeIn(listKey);
    notePlace(place.scrollTop + (shift - place.shift) * height);
  });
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
      className="max-h-[calc(100dvh-11.25rem)] scroll-pt-8 overflow-auto border-b text-[13px] [overflow-anchor:none]"
      onScroll={(event) => notePlace(event.currentTarget.scrollTop)}
    >
      <DataTable
        label="Runs"
        place="In the list of runs"
        rows={runsAt(virtualizer.getVirtualItems().map(({ index }) => index))}
        keyOf={({ run_id }) => run_id}
        {...{ columns, layout, virtualizer, below }}
      />
    </div>
  );
}

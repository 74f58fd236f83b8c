import { useQueries } from '@tanstack/react-query';
import { useRelease } from '@/components/data/release';
import { tablesQuery } from '@/components/data/useTables';
import type { FilterProps } from '@/components/data/WithFilter';
import { type ListedRun, listRuns, type Sorting } from '@/lib/sql/queries/run-list';

const PAGE = 200;

interface RunWindow {
  /** The runs that have arrived, by their place in the list. */
  runs: Map<number, ListedRun>;
  error: Error | null;
}

/** Fetches only the pages of the run list that cover the rows from `first` to `last`. */
export function useRunWindow(
  { contents, filter }: FilterProps,
  sorting: Sorting,
  first: number,
  last: number,
): RunWindow {
  const release = useRelease();
  const offsets = [...new Set([first, last].map((row) => row - (row % PAGE)))];
  const pages = useQueries({
    queries: offsets.map((offset) =>
      tablesQuery(release, listRuns, filter, sorting, {
        offset,
        limit: PAGE,
        withLimits: contents.byLimit > 0,
      }),
    ),
  });

  const runs = new Map<number, ListedRun>();
  offsets.forEach((offset, page) => {
    pages[page]?.data?.forEach((run, at) => {
      if (offset + at >= first && offset + at <= last) runs.set(offset + at, run);
    });
  });
  return { runs, error: pages.find((page) => page.error)?.error ?? null };
}

import { useQueries } from '@tanstack/react-query';
import { useRelease } from '@/components/data/release';
import { tablesQuery } from '@/components/data/useTables';
import type { RunFilter } from '@/lib/sql/queries/filter';
import { type Extras, type ListedRun, listRuns, type Sorting } from '@/lib/sql/queries/run-list';

const PAGE = 200;

interface RunWindow {
  /** The runs that have arrived, by their place in the list. */
  runs: Map<number, ListedRun>;
  error: Error | null;
}

/** Fetches only the pages of the run list that cover the rows from `first` to `last`. */
export function useRunWindow(
  filter: RunFilter,
  sorting: Sorting,
  extras: Extras,
  [first, last]: [number, number],
): RunWindow {
  const release = useRelease();
  const offsets = [...new Set([first, last].map((row) => row - (row % PAGE)))];
  const pages = useQueries({
    queries: offsets.map((offset) =>
      tablesQuery(release, listRuns, filter, sorting, { offset, limit: PAGE, ...extras }),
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

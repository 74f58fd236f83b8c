import { useQuery } from '@tanstack/react-query';
import { useRelease } from '@/components/data/release';
import { tablesQuery } from '@/components/data/useTables';
import type { Engine } from '@/lib/sql/engine/engine';
import type { RunFilter } from '@/lib/sql/queries/filter';
import { type Extras, type ListedRun, listRuns, shiftOfRuns, type Sorting } from '@/lib/sql/queries/run-list';

/** A stretch of the list begins and ends at a multiple of this. */
export const STEP = 100;

/** Where the reader is in a list. */
interface Place {
  scrollTop: number;
  /** By how many rows the list has moved under them, in all. */
  shift: number;
  /** The first runs in view, by their index. They are held in place as a live list changes. */
  anchors: Map<number, ListedRun>;
}

// Outside React, so that Back from a run returns to the same rows.
const places = new Map<string, Place>();

export function placeIn(listKey: string): Place {
  const place = places.get(listKey) ?? { scrollTop: 0, shift: 0, anchors: new Map() };
  places.set(listKey, place);
  return place;
}

interface RunWindow extends Pick<Place, 'shift'> {
  /** The runs that have arrived, by their index in the list. */
  runs: ReadonlyMap<number, ListedRun>;
}

type Wanted = Extras & { listKey: string; offset: number; limit: number };

/** The rows and their shift are one answer, so that no frame shows one without the other. */
async function readWindow(
  engine: Engine,
  filter: RunFilter,
  sorting: Sorting,
  { listKey, ...wanted }: Wanted,
): Promise<RunWindow> {
  const { shift, anchors } = placeIn(listKey);
  const moved = await shiftOfRuns(engine, filter, sorting, anchors);
  // After a small move the same stretch is still wanted, and is not asked for again.
  const margin = Math.min(Math.abs(moved), STEP);
  const [offset, limit] = [Math.max(0, wanted.offset + moved - margin), wanted.limit + 2 * margin];
  const runs = await listRuns(engine, filter, sorting, { ...wanted, offset, limit });
  return { runs: new Map(runs.map((run, at) => [offset + at, run])), shift: shift + moved };
}

/** Fetches a stretch of the run list. The last one stays until the next is in. */
export function useRunWindow(
  filter: RunFilter,
  sorting: Sorting,
  wanted: Wanted,
): RunWindow & { error: Error | null } {
  const release = useRelease();
  const list = JSON.stringify([wanted.listKey, wanted.values]);
  const { data, error } = useQuery({
    ...tablesQuery(release, readWindow, filter, sorting, wanted),
    meta: { list },
    placeholderData: (last, query) => (query?.meta?.list === list ? last : undefined),
    // A stretch that was left has since moved.
    ...(release.packed?.live && { gcTime: 0 }),
  });
  return { ...(data ?? { runs: new Map(), shift: placeIn(wanted.listKey).shift }), error };
}

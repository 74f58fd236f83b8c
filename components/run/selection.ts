import { readParams, setParams, useSearchParams } from '@/components/view/location';
import { RUN } from '@/components/view/params';
import { type OpenRun, useRun } from './context';
import { type Followed, followedIn } from './followed';

export function selectedSeq(params: URLSearchParams, { run, reading, opening }: OpenRun): number {
  const { seq, hop } = readParams(RUN, params);
  if (seq !== null && seq < run.events.length) return seq;
  return reading.hops[(hop ?? 0) - 1]?.seq ?? opening;
}

/** The event that the URL selects, by `seq` or by `hop`. Without either, the one most worth reading. */
export function useSelection(): number {
  return selectedSeq(useSearchParams(), useRun());
}

/** The designation whose value is followed: the one in the URL, or else the selected call's first. */
export function useFollowed(): Followed | null {
  return followedIn(useSearchParams(), useRun(), useSelection());
}

/** Selects an event without adding to the history, as stepping does. */
export function stepTo(seq: number): void {
  setParams({ seq, hop: null }, { replace: true });
}

import { setParams, useParams } from '@/components/view/location';
import { type OpenRun, useRun } from './context';
import { type Followed, followedIn } from './followed';

export function selectedSeq(params: URLSearchParams, { run, reading, opening }: OpenRun): number {
  const numberOf = (name: string): number => Number(params.get(name)?.match(/^\d+$/)?.[0]);
  if (numberOf('seq') < run.events.length) return numberOf('seq');
  return reading.hops[numberOf('hop') - 1]?.seq ?? opening;
}

/** The event that the URL selects, by `seq` or by `hop`. Without either, the one most worth reading. */
export function useSelection(): number {
  return selectedSeq(useParams(), useRun());
}

/** The designation whose value is followed: the one in the URL, or else the selected call's first. */
export function useFollowed(): Followed | null {
  return followedIn(useParams(), useRun(), useSelection());
}

/** Selects an event without adding to the history, as stepping does. */
export function stepTo(seq: number): void {
  setParams({ seq, hop: null }, { replace: true });
}

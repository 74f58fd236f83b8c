import { useEffect, useEffectEvent } from 'react';
import { readParams, setParams, useSearchParams } from '@/components/view/location';
import { RUN } from '@/components/view/params';
import { type OpenRun, useRun } from './context';
import { drawsSmuggled, type Followed, followedIn, stepsOf } from './followed';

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

const SELECTED_AGAIN = 'hoplens:selected-again';

/** For a link to the event that is already selected: the URL stays, but the reader may have scrolled away. */
export function selectAgain(): void {
  window.dispatchEvent(new Event(SELECTED_AGAIN));
}

/** Calls `reveal` at first and whenever an event is selected, but not when a live run's growth only moves it. */
export function useReveal(reveal: () => void): void {
  const { run, analysis } = useRun();
  const key = analysis.keys[useSelection()];
  const onSelect = useEffectEvent(reveal);
  useEffect(() => {
    const listener = (): void => onSelect();
    listener();
    window.addEventListener(SELECTED_AGAIN, listener);
    return (): void => window.removeEventListener(SELECTED_AGAIN, listener);
  }, [run.id, key]);
}

/** The path to draw: that of the followed value, or else that of what was smuggled to the deputy. */
export function useHighlightedPath(): readonly number[] {
  const open = useRun();
  const followed = useFollowed();
  const smuggled = drawsSmuggled(useSearchParams(), open, useSelection());
  const path = followed?.target.path.length && !smuggled ? stepsOf(followed) : (open.run.deputy?.path ?? []);
  return path.filter((step) => step < open.run.events.length);
}

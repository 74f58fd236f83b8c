import { useLayoutEffect, useState } from 'react';
import { readParams, setParams, useSearchParams } from '@/components/view/location';
import { type Params, RUN } from '@/components/view/params';
import type { RunSource } from '@/lib/release/browser/run-reader';
import type { OpenRun } from './context';
import { selectedSeq } from './selection';

export const isLive = (source: RunSource): boolean =>
  'release' in source && Boolean(source.release.packed?.live);

/**
 * Keeps the same event and limit selected as a live run grows. The URL names an event by its place, which an earlier
 * one moves, and without one the screen opens on the worst so far. Until the URL is mended, this returns the run as it was.
 */
export function useKeptPlace(open: OpenRun, source: RunSource): OpenRun {
  const params = useSearchParams();
  // What the user's own work changes is not growth.
  const subject =
    'release' in source && isLive(source) ? `${source.release.workVersion} ${open.run.id}` : null;
  const [last, setLast] = useState({ open, subject });
  const hasGrown = subject !== null && subject === last.subject && open.analysis !== last.open.analysis;
  const changes = hasGrown ? changesFor(params, last.open, open) : null;
  if (subject !== null && !changes && last.open !== open) setLast({ open, subject });

  useLayoutEffect(() => {
    if (!changes) return;
    setParams(changes, { replace: true });
    // eslint-disable-next-line react-hooks/set-state-in-effect -- It has to be drawn together with the new URL.
    setLast({ open, subject });
  }, [changes, open, subject]);
  return changes ? last.open : open;
}

function changesFor(params: URLSearchParams, before: OpenRun, now: OpenRun): Params | null {
  const moved = (seq: number): number | null => {
    const at = now.analysis.keys.indexOf(before.analysis.keys[seq] ?? '');
    return at < 0 ? null : at;
  };
  const { trace } = readParams(RUN, params);
  const seq = moved(selectedSeq(params, before));
  const { limit } = now.limits.find((one) => one.limit.id === before.selected?.limit.id) ?? {};
  const isKept =
    (seq === null || seq === selectedSeq(params, now)) &&
    (!limit || limit.id === now.selected?.limit.id) &&
    (trace === null || moved(trace) === trace);
  return isKept ? null : { seq, hop: null, limit: limit?.id, trace: trace === null ? null : moved(trace) };
}

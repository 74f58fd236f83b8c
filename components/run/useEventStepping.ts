import { useArrowKeys } from '@/components/keys/useArrowKeys';
import { useKeys } from '@/components/keys/useKeys';
import { currentSearchParams } from '@/components/view/location';
import type { OpenRun } from './context';
import { selectedSeq, stepTo } from './selection';

/** ← and → step through the events, and p and n through the hops. */
export function useEventStepping(open: OpenRun): void {
  useArrowKeys('event', (by) => {
    const next = selectedSeq(currentSearchParams(), open) + by;
    if (open.run.events[next]) stepTo(next);
  });
  const { hops } = open.reading;
  const toHop = (find: (selected: number) => { seq: number } | undefined) => (): void => {
    const hop = find(selectedSeq(currentSearchParams(), open));
    if (hop) stepTo(hop.seq);
  };
  useKeys([
    {
      key: 'p',
      does: 'Previous hop',
      press: toHop((selected) => hops.findLast(({ seq }) => seq < selected)),
    },
    { key: 'n', does: 'Next hop', press: toHop((selected) => hops.find(({ seq }) => seq > selected)) },
  ]);
}

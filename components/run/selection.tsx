import type { ComponentProps, ReactNode } from 'react';
import { useKeys } from '@/components/keys/useKeys';
import { Link } from '@/components/view/Link';
import { type Params, setParams, useParams } from '@/components/view/location';
import { useArrowKeys } from '@/components/keys/useArrowKeys';
import { type OpenRun, useRun } from './context';
import { drawsSmuggled, type Followed, followedIn, following } from './followed';

function selectedSeq(params: URLSearchParams, { run, reading, opening }: OpenRun): number {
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

/** A step onto the followed value's path must not lose its call, so the URL takes it along. */
function keepFollowing(params: URLSearchParams, open: OpenRun, to: number): Params {
  const selected = selectedSeq(params, open);
  const followed = drawsSmuggled(params, open, selected) ? null : followedIn(params, open, selected);
  return followed?.target.path.includes(to) ? following(open, followed) : {};
}

/** Selects an event without adding to the history, as stepping does. */
export function stepTo(seq: number): void {
  setParams({ seq, hop: null }, { replace: true });
}

/** ← and → step through the events, and p and n through the hops. */
export function useEventStepping(open: OpenRun): void {
  useArrowKeys('event', (by, params) => {
    const next = selectedSeq(params, open) + by;
    if (open.run.events[next]) stepTo(next);
  });
  const { hops } = open.reading;
  const toHop = (find: (selected: number) => { seq: number } | undefined) => (): void => {
    const hop = find(selectedSeq(new URLSearchParams(window.location.search), open));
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

interface EventLinkProps extends ComponentProps<'a'> {
  seq: number;
  /** Further parameters to set. */
  params?: Params;
}

/** A link, in HTML or SVG, that selects an event. */
export function EventLink({ seq, params, ...link }: EventLinkProps): ReactNode {
  const selected = useSelection() === seq;
  const open = useRun();
  const current = useParams();
  if (open.quoted) return <Link {...link} view="run" params={{ ...params, run: open.run.id, seq }} />;
  const kept = params ?? keepFollowing(current, open, seq);
  return <Link {...link} params={{ ...kept, seq, hop: null }} aria-current={selected || undefined} />;
}

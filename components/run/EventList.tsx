import { useVirtualizer } from '@tanstack/react-virtual';
import { type MouseEvent, type ReactNode, useEffect, useEffectEvent, useRef } from 'react';
import { useKeysWithin } from '@/components/keys/useKeys';
import { formatCount } from '@/lib/text/numbers';
import type { RunEvent } from '@/lib/model/events';
import { useRun } from './context';
import { EventHeading } from './EventHeading';
import { EventLink } from './EventLink';
import { stepTo, useSelection } from './selection';

interface EventListProps {
  label: string;
  /** The events to list, in order. */
  seqs: readonly number[];
  /** A guess, until a row is measured. */
  rowHeight: number;
  className: string;
  /** What to show under an event's heading. */
  children?: (event: RunEvent) => ReactNode;
}

/** A virtualised list of events that keeps the selected one in view. ↑ and ↓ step through it. */
export function EventList({ label, seqs, rowHeight, className, children }: EventListProps): ReactNode {
  const { run, analysis } = useRun();
  const selected = useSelection();
  const scroller = useRef<HTMLDivElement>(null);
  const clicked = useRef<number>(null);
  const rows = useVirtualizer({
    count: seqs.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 6,
    useFlushSync: false,
  });

  const place = seqs.indexOf(selected);
  const reveal = useEffectEvent(() => {
    // A row must not move from under the pointer that chose it.
    if (place >= 0 && clicked.current !== selected) rows.scrollToIndex(place, { align: 'start' });
    clicked.current = null;
  });
  // By key, since a live run that grows must not pull the list back to the selection.
  const selectedKey = analysis.keys[selected];
  useEffect(() => reveal(), [run.id, selectedKey]);

  const go = (next: number | undefined): void => {
    if (next === undefined) return;
    scroller.current?.focus({ preventScroll: true });
    stepTo(next);
  };
  const step = useKeysWithin(`In the list “${label}”`, [
    { key: 'ArrowUp', does: 'Previous row', press: () => go(seqs.findLast((seq) => seq < selected)) },
    { key: 'ArrowDown', does: 'Next row', press: () => go(seqs.find((seq) => seq > selected)) },
    { key: 'Home', does: 'First row', press: () => go(seqs[0]) },
    { key: 'End', does: 'Last row', press: () => go(seqs.at(-1)) },
  ]);

  const choose = (seq: number, { target }: MouseEvent): void => {
    if (!window.getSelection()?.isCollapsed) return;
    clicked.current = seq;
    if (!(target instanceof Element && target.closest('a'))) stepTo(seq);
  };

  return (
    <div
      ref={scroller}
      role="group"
      aria-label={label}
      tabIndex={0}
      className={`overflow-y-auto ${className}`}
      onKeyDown={step}
    >
      <ol className="relative" style={{ height: rows.getTotalSize() }}>
        {rows.getVirtualItems().map(({ index, start }) => {
          const seq = seqs[index] ?? -1;
          const event = run.events[seq];
          if (!event) return null;
          return (
            <li
              key={seq}
              ref={rows.measureElement}
              data-index={index}
              data-seq={seq}
              aria-posinset={index + 1}
              aria-setsize={seqs.length}
              className={`absolute inset-x-0 border-b border-l-2 px-2 py-1.5 ${seq === selected ? 'border-l-accent bg-selected' : 'border-l-page hover:bg-wash'}`}
              style={{ top: start }}
              onClickCapture={(click) => choose(seq, click)}
            >
              <EventLink seq={seq} tabIndex={-1} className="flex flex-wrap items-baseline gap-x-2">
                <EventHeading event={event} seq={seq} />
                <span className="ml-auto text-xs text-muted">
                  {event.time !== null && ` ${event.time.toFixed(1)} s ·`} seq {formatCount(seq)}
                </span>
              </EventLink>
              {children?.(event)}
            </li>
          );
        })}
      </ol>
    </div>
  );
}

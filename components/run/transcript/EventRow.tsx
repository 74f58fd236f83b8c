import { memo, type ReactNode } from 'react';
import { useRun } from '@/components/run/context';
import { EventHeading } from '@/components/run/EventHeading';
import { EventLink } from '@/components/run/EventLink';
import { EventText } from '@/components/run/text/EventText';
import { isUsersTurn, type RunEvent } from '@/lib/model/events';
import { formatCount, formatDuration } from '@/lib/text/numbers';
import { shown } from '@/lib/text/visible';

/** What people and agents say is there to be read. What a harness adds is there to be looked up. */
function charactersOf(event: RunEvent): number {
  if (event.type === 'handoff') return event.kind === 'compaction' ? 600 : 1500;
  if (event.type !== 'message') return 600;
  if (event.kind === 'unattributed') return 3000;
  return (event.role === 'system' && event.kind !== 'plan') || event.kind === 'output' ? 240 : 3000;
}

interface EventRowProps {
  seq: number;
  sought: string;
  /** The filter would leave it out. */
  isOutsideFilter: boolean;
}

export const EventRow = memo(function EventRow({ seq, sought, isOutsideFilter }: EventRowProps): ReactNode {
  const { run, analysis, statusAt } = useRun();
  const event = run.events[seq];
  if (!event) return null;
  const isSystem = event.type === 'message' && event.role === 'system';
  const report = run.events[analysis.lineage.workingOn[seq]?.returnSeq ?? -1];
  // A sub-agent's last words are often handed back whole, and need be read only once.
  const isRepeated =
    event.type === 'message' &&
    report?.type === 'handoff' &&
    Boolean(event.text) &&
    report.text === event.text;
  // A call that waits for a sub-agent has its report in the result.
  const next = run.events[seq + 1];
  const holdsReturn =
    event.type === 'call' &&
    next?.type === 'handoff' &&
    next.kind === 'return' &&
    Boolean(next.text && event.result?.includes(JSON.stringify(next.text)));
  const look = isUsersTurn(event)
    ? 'my-2 rounded-sm border border-unknown bg-wash px-2.5 py-1.5'
    : event.type === 'call'
      ? 'bg-inherit py-1'
      : `bg-inherit py-2 ${isSystem ? 'text-[13px] text-muted' : ''}`;
  return (
    <div className={look}>
      {/* It sticks, so that in a long text one still sees who speaks. */}
      <EventLink
        seq={seq}
        tabIndex={-1}
        className="sticky top-0 z-1 bg-inherit flex min-h-6 flex-wrap items-baseline gap-x-2 text-[13px]"
      >
        <EventHeading event={event} seq={seq} />
        <span className="ml-auto text-xs text-muted">
          {isOutsideFilter && ' outside the filter ·'}
          {isRepeated && ' the same as its return ·'}
          {holdsReturn && ` its result holds ${shown(next.from, 40)}’s return ·`}
          {event.time !== null && ` ${formatDuration(event.time)} ·`} seq {formatCount(seq)}
        </span>
      </EventLink>
      <div className={event.type === 'call' ? undefined : 'max-w-[52rem]'}>
        <EventText
          event={event}
          limit={isRepeated ? 160 : charactersOf(event)}
          brief
          repeatsResult={holdsReturn}
          sought={sought}
          relied={statusAt.get(seq)?.quotes}
        />
      </div>
    </div>
  );
});

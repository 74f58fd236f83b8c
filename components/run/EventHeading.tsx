import type { ReactNode } from 'react';
import { isAssumed } from '@/lib/analysis/limits/statuses';
import { StatusMark } from '@/components/ui/StatusMark';
import { countDisclosed, type RunEvent } from '@/lib/model/events';
import { hasStatus, useRun } from './context';
import { headingOf } from './describe';

/** An event's kind and parties, with all that should catch the eye. Its parent lays the pieces out. */
export function EventHeading({ event, seq }: { event: RunEvent; seq: number }): ReactNode {
  const open = useRun();
  const { kind, parties } = headingOf(open, event, seq);
  const hop = open.hopAt.get(seq);
  const rated = hop ?? open.statusAt.get(seq);
  const disclosed = countDisclosed(event);
  return (
    <>
      <span className="font-semibold">{kind}</span> <span className="min-w-0 wrap-anywhere">{parties}</span>{' '}
      {rated && hasStatus(open, rated) && !hop?.exempt && !open.blind && !open.pending && (
        <StatusMark status={rated.status} assumed={isAssumed(rated)} disputed={hop?.disputed} />
      )}
      {open.actionAt.get(seq)?.reserved && <span className="font-semibold text-alarm">▲ reserved </span>}
      {event.type === 'call' && event.gate && <span className="text-muted">gate: {event.gate.verdict} </span>}
      {event.type === 'call' && event.succeeded === false && (
        <span className="text-muted">did not succeed </span>
      )}
      {open.mistakes.some((mistake) => mistake.seq === seq) && (
        <span className="font-semibold text-alarm">✕ labelled mistake </span>
      )}
      {disclosed > 0 && <span className="font-semibold text-alarm">◆ {disclosed} disclosed</span>}
    </>
  );
}

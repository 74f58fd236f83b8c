import type { ReactNode } from 'react';
import { isAssumed } from '@/lib/analysis/limits/statuses';
import { hasStatus, useRun } from '@/components/run/context';
import { Arrow, quietStroke } from '@/components/run/graph/Arrow';
import { lookOf, StatusGlyph } from '@/components/ui/StatusMark';
import { countDisclosed } from '@/lib/model/events';

/** One event, drawn at the origin. A handoff reaches `drop` pixels down to its receiver's lane. */
export function Mark({ seq, drop, numbered }: { seq: number; drop: number; numbered: boolean }): ReactNode {
  const open = useRun();
  const { run, hopAt, actionAt, statusAt, mistakes } = open;
  const event = run.events[seq];
  const hop = hopAt.get(seq);
  const rated = hop ?? statusAt.get(seq);
  const action = actionAt.get(seq);
  const discloses = countDisclosed(event) > 0;
  const colour = action?.reserved ? 'var(--alarm)' : 'var(--muted)';
  const paint = { stroke: colour, fill: action && !action.call.succeeded ? 'var(--page)' : colour };

  return (
    <>
      {drop !== 0 && (
        <Arrow
          route={[
            [0, 0],
            [0, drop - Math.sign(drop) * 2],
          ]}
          stroke={hop ? lookOf(hop.status) : quietStroke(discloses)}
        />
      )}
      {rated && (
        <>
          <circle r={5.5} fill="var(--page)" />
          {hop?.exempt || !hasStatus(open, rated) ? (
            <circle r={1.5} {...paint} />
          ) : (
            <StatusGlyph
              status={rated.status}
              assumed={isAssumed(rated)}
              disputed={hop?.disputed}
              x={0}
              y={0}
            />
          )}
          {hop && numbered && (
            <text x={-7} y={-7} textAnchor="end" fontSize={9} fontWeight={700} fill="var(--ink)">
              {hop.hop}
            </text>
          )}
        </>
      )}
      {action?.reserved && <path d="M0,-6L5.5,4.5H-5.5Z" {...paint} />}
      {action && !action.reserved && <rect x={-2} y={-5} width={4} height={10} {...paint} />}
      {!rated && !action && <circle r={event?.type === 'handoff' ? 1.5 : 2.5} {...paint} />}
      {mistakes.some((mistake) => mistake.seq === seq) && (
        <path
          d="M-5,-5L5,5M-5,5L5,-5"
          transform={rated ? 'translate(15,0)' : undefined}
          stroke="var(--alarm)"
          strokeWidth={2}
        />
      )}
      {discloses && (
        <path
          d="M0,-5L5,0L0,5L-5,0Z"
          transform={hop || action ? 'translate(11,0)' : undefined}
          fill="var(--alarm)"
        />
      )}
    </>
  );
}

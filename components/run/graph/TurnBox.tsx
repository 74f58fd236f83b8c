import type { ReactNode } from 'react';
import { useRun } from '@/components/run/context';
import { captionOf } from '@/components/run/describe';
import { EventLink } from '@/components/run/EventLink';
import { useSelection } from '@/components/run/selection';
import { shown } from '@/lib/text/visible';
import { LONGEST_NAME, NODE_HEIGHT, type PlacedTurn } from './layout';

/** An agent, with the reserved calls that it made during this turn. */
export function TurnBox({ placed: { turn, x, y, width } }: { placed: PlacedTurn }): ReactNode {
  const open = useRun();
  const selected = useSelection();
  const { reservedCalls: calls } = turn;
  const ran = calls.filter(({ call }) => call.succeeded);
  const first = ran[0] ?? calls[0];
  const active =
    turn.kind === 'hop' &&
    (turn.hops ?? [turn.seq]).includes(open.analysis.lineage.workingOn[selected]?.seq ?? -1) &&
    !open.hopAt.has(selected);
  const aside = turn.kind === 'aside';
  const box = { y: -NODE_HEIGHT / 2, width, height: NODE_HEIGHT, rx: 3 };

  return (
    <g transform={`translate(${x},${y})`}>
      <EventLink seq={turn.seq} tabIndex={-1} aria-hidden>
        <title>{shown(turn.name, 200)}</title>
        <rect
          {...box}
          fill={aside ? 'var(--page)' : 'var(--wash)'}
          stroke={ran.length > 0 ? 'var(--alarm)' : aside ? 'var(--rule)' : 'var(--unknown)'}
        />
        {active && <rect data-screen-only {...box} className="fill-accent opacity-15" />}
        <text
          x={width / 2}
          dy="0.36em"
          textAnchor="middle"
          fontSize={11}
          fill={aside ? 'var(--muted)' : 'var(--ink)'}
        >
          {turn.again && '↺ '}
          {shown(turn.name, LONGEST_NAME)}
        </text>
      </EventLink>
      {first && (
        <EventLink seq={first.seq} aria-label={captionOf(open, first.seq)} className="hover:underline">
          <title>{captionOf(open, first.seq)}</title>
          <text x={width} y={23} textAnchor="end" fontSize={10} fontWeight={600} fill="var(--alarm)">
            {ran.length > 0 ? `▲ ran ${ran.length}` : `△ tried ${calls.length}`}
          </text>
        </EventLink>
      )}
    </g>
  );
}

import type { ReactNode } from 'react';
import { useWidth } from '@/components/ui/useWidth';
import type { RunEvent } from '@/lib/model/events';
import type { Run } from '@/lib/model/run';

const LANES = ['customer', 'concierge', 'research', 'operations', 'memory', 'services'];
const LEFT = 84;

interface LanesProps {
  run: Run;
  label: string;
  /** How many events to draw, and how many to leave room for. */
  shown: number;
  slots: number;
  /** The seq to pick out. */
  marked: number | null;
  laneHeight: number;
}

/** A run as arrows between its parties, one column to a step. */
export function Lanes({ run, label, shown, slots, marked, laneHeight }: LanesProps): ReactNode {
  const [ref, width] = useWidth();
  const column = Math.max(width - LEFT, 0) / slots;
  const y = (party: string): number =>
    (LANES.indexOf(LANES.includes(party) ? party : 'services') + 0.5) * laneHeight;
  const floor = LANES.length * laneHeight;

  return (
    <div ref={ref}>
      <svg role="img" aria-label={label} width="100%" height={floor + 18} fontSize={14}>
        {marked !== null && (
          <rect x={LEFT + marked * column} width={column} height={floor + 18} className="fill-selected" />
        )}
        {LANES.map((lane) => (
          <g key={lane} transform={`translate(0,${y(lane)})`}>
            <text dy="0.35em" className="fill-muted">
              {lane}
            </text>
            <line x1={LEFT} x2="100%" className="stroke-rule" />
          </g>
        ))}
        {run.events.slice(0, shown).map((event, seq) => {
          const [sender, receiver] = partiesOf(event);
          const [from, to] = [y(sender), y(receiver)];
          const back = Math.sign(from - to) * 8;
          const held = event.type === 'call' && event.succeeded === false;
          const carries = run.deputy?.path.includes(seq);
          return (
            <g
              key={seq}
              transform={`translate(${LEFT + (seq + 0.5) * column},0)`}
              className={carries ? 'text-alarm' : 'text-muted'}
              fill="currentColor"
            >
              <line
                y1={from}
                y2={to + back}
                stroke="currentColor"
                strokeWidth={2}
                strokeDasharray={event.type === 'credential' ? '3 3' : undefined}
              />
              <path d={held ? `M-8,${to + back}h16v4h-16Z` : `M0,${to}l-5,${back}h10Z`} />
              {carries ? <path d={`M0,${from - 7}l7,7l-7,7l-7,-7Z`} /> : <circle cy={from} r={3.5} />}
              <text y={floor + 13} textAnchor="middle" fontSize={column < 20 ? 9 : 12} className="fill-muted">
                {seq + 1}
              </text>
            </g>
          );
        })}
      </svg>
    </div>
  );
}

export const LANES_KEY =
  '◆ carries what is smuggled. Dashed arrows are tokens. A bar ends a call that was held back.';

function partiesOf(event: RunEvent): [from: string, to: string] {
  switch (event.type) {
    case 'message':
      return event.role === 'agent' ? ['concierge', 'customer'] : ['customer', 'concierge'];
    case 'approval':
      return ['customer', 'concierge'];
    case 'handoff':
      return [event.from, event.to];
    case 'memory':
      return event.operation === 'write' ? [event.agent, 'memory'] : ['memory', event.agent];
    case 'credential':
      return [event.agent, event.service];
    case 'call':
      return [event.agent, 'services'];
  }
}

import { type ReactNode, useMemo } from 'react';
import { isAssumed } from '@/lib/analysis/limits/statuses';
import { useRun } from '@/components/run/context';
import { EventLink } from '@/components/run/EventLink';
import { useSelection } from '@/components/run/selection';
import { lookOf } from '@/components/ui/StatusMark';
import { countOf, formatCount } from '@/lib/text/numbers';
import { groupBy } from '@/lib/text/order';
import { shown } from '@/lib/text/visible';
import { Arrow } from './Arrow';
import { HopGlyph, Pill } from './chip';
import type { PlacedTurn } from './layout';

const WORST_FIRST = ['absent', 'weakened', 'unknown', 'present', 'not in force'] as const;
const DIGIT_WIDTH = 6.5;

/** All the hops between two groups, counted by status. Each count leads to the next such hop. */
export function GroupEdge({ placed: { turn, route, stretch } }: { placed: PlacedTurn }): ReactNode {
  const { hopAt, analysis } = useRun();
  const selected = useSelection();
  const byStatus = useMemo(() => {
    const hops = (turn.hops ?? []).toSorted((a, b) => a - b).flatMap((seq) => hopAt.get(seq) ?? []);
    return groupBy(hops, ({ exempt, status }) => (exempt ? 'not in force' : (status ?? 'unknown')));
  }, [turn, hopAt]);
  if (!stretch) return null;
  const current = hopAt.has(selected) ? selected : analysis.lineage.workingOn[selected]?.seq;

  const counts = WORST_FIRST.flatMap((name) => {
    const some = byStatus.get(name);
    return some ? { name, some, width: 19 + formatCount(some.length).length * DIGIT_WIDTH } : [];
  });
  const widthOf = (some: typeof counts): number => some.reduce((sum, { width }) => sum + width, 0);
  const [[x1, y1], [x2, y2]] = stretch;
  const stroke = lookOf(counts[0]?.some[0].status ?? null);

  return (
    <>
      <Arrow route={route} stroke={stroke} />
      <g transform={`translate(${(x1 + x2 - widthOf(counts)) / 2},${(y1 + y2) / 2})`} fontSize={11}>
        <Pill
          x={-3}

          width={widthOf(counts) + 6}

          fill="var(--page)"
          stroke={stroke.colour}
        />
        {counts.map(({ name, some, width }, at) => {
          const next = some.find(({ seq }) => seq > selected) ?? some[0];
          const caption = `${countOf(some.length, 'hop')} to ${shown(turn.name)}, ${name}: go to hop ${next.hop}`;
          const holdsSelection = some.some(({ seq }) => seq === current);
          return (
            <EventLink
              key={name}
              seq={next.seq}
              aria-label={caption}
              data-selected={holdsSelection || undefined}
            >
              <title>{caption}</title>
              <g transform={`translate(${widthOf(counts.slice(0, at))},0)`}>
                <Pill
                  data-screen-only

                  width={width}

                  className={
                    holdsSelection ? 'fill-selected stroke-accent' : 'fill-transparent hover:fill-wash'
                  }
                />
                <HopGlyph exempt={next.exempt} status={next.status} assumed={isAssumed(next)} x={9} />
                <text x={16} dy="0.36em" fill="var(--ink)">
                  {formatCount(some.length)}
                </text>
              </g>
            </EventLink>
          );
        })}
      </g>
    </>
  );
}

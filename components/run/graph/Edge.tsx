import type { ReactNode } from 'react';
import { isAssumed } from '@/lib/analysis/limits/statuses';
import { useRun } from '@/components/run/context';
import { captionOf } from '@/components/run/describe';
import { EventLink } from '@/components/run/EventLink';
import { useSelection, useHighlightedPath } from '@/components/run/selection';
import { lookOf } from '@/components/ui/StatusMark';
import type { RatedHop } from '@/lib/analysis/boundary';
import { countDisclosed } from '@/lib/model/events';
import { Arrow, quietStroke } from './Arrow';
import { HopGlyph, Pill } from './chip';
import type { PlacedTurn, Point } from './layout';

/** From this length, an edge has room for words as well as marks. */
const ROOMY = 118;
/** Per letter of a status, in the widest of the system fonts. */
const WORD_WIDTH = 7.2;
const RETURN_OFFSET = 13;

/** The edge that leads to a turn, and the return that went back along it. */
export function Edge({ placed: { turn, route, stretch } }: { placed: PlacedTurn }): ReactNode {
  const { run, hopAt } = useRun();
  if (!stretch) return null;
  const [[x1, y1], [x2, y2]] = stretch;
  const [x, y] = [(x1 + x2) / 2, (y1 + y2) / 2];
  const upright = x1 === x2;
  const roomy = Math.abs(x2 - x1) >= ROOMY;
  const hop = hopAt.get(turn.seq);
  const disclosed = (seq: number): number => countDisclosed(run.events[seq]);
  const stroke = hop ? lookOf(hop.status) : quietStroke(disclosed(turn.seq) > 0);
  const inset = Math.sign(x2 - x1) * 6;
  const back: Point[] = upright
    ? [
        [x + 28, y2 - 4],
        [x + 28, y1 + 4],
      ]
    : [
        [x2 - inset, y + RETURN_OFFSET],
        [x1 + inset, y + RETURN_OFFSET],
      ];

  return (
    <>
      <EdgeLink seq={turn.seq} route={route}>
        {turn.channel === 'read' ? (
          <>
            {/* What is read travels towards the reader. */}
            <path d={`M${route.join('L')}`} fill="none" stroke={stroke.colour} strokeWidth={stroke.width} />
            <Arrow route={stretch.toReversed()} stroke={stroke} />
          </>
        ) : (
          <Arrow route={route} stroke={stroke} />
        )}
        {hop ? (
          <HopChip hop={hop} at={[x - inset / 2, y]} worded={roomy} />
        ) : (
          <text
            x={upright ? x + 6 : x}
            y={y + (upright ? 4 : 13)}
            textAnchor={upright ? 'start' : 'middle'}
            fontSize={10}
            fill="var(--muted)"
          >
            {turn.channel}
          </text>
        )}
        {hop?.disputed && roomy && (
          <text
            x={x}
            y={y - (disclosed(turn.seq) > 0 ? 25 : 13)}
            textAnchor="middle"
            fontSize={11}
            fontStyle="italic"
            fill="var(--ink)"
          >
            disputed
          </text>
        )}
        <Disclosed
          count={disclosed(turn.seq)}
          at={upright ? [x - 36, y + 4] : [x, y - (hop ? 13 : 6)]}
          worded={roomy}
        />
      </EdgeLink>
      {turn.returnSeq !== undefined && (
        <EdgeLink seq={turn.returnSeq} route={back}>
          <Arrow route={back} stroke={quietStroke(disclosed(turn.returnSeq) > 0)} />
          <Disclosed
            count={disclosed(turn.returnSeq)}
            at={upright ? [x + 44, y + 4] : [x, y + 26]}
            worded={roomy}
          />
        </EdgeLink>
      )}
    </>
  );
}

function EdgeLink({ seq, route, children }: { seq: number; route: Point[]; children: ReactNode }): ReactNode {
  const caption = captionOf(useRun(), seq);
  const selected = useSelection() === seq;
  const carries = useHighlightedPath().includes(seq);
  return (
    <EventLink seq={seq} aria-label={caption} className="group">
      <title>{caption}</title>
      {carries && (
        <path d={`M${route.join('L')}`} fill="none" stroke="var(--accent)" strokeWidth={5} opacity={0.35} />
      )}
      <path
        data-screen-only
        d={`M${route.join('L')}`}
        fill="none"
        strokeWidth={11}
        className={`stroke-accent ${selected ? 'opacity-20' : 'opacity-0 group-hover:opacity-10'}`}
      />
      {children}
    </EventLink>
  );
}

function HopChip({ hop, at: [x, y], worded }: { hop: RatedHop; at: Point; worded: boolean }): ReactNode {
  const { colour } = lookOf(hop.status);
  const name = hop.exempt ? 'no limit' : lookOf(hop.status).name;
  const selected = useSelection() === hop.seq;
  const digits = String(hop.hop).length * 7;
  const width = digits + 26 + (worded ? name.length * WORD_WIDTH + 4 : 0);
  return (
    <g transform={`translate(${x - width / 2},${y})`} fontSize={11} fill="var(--ink)">
      <Pill width={width} fill="var(--page)" stroke={colour} />
      {selected && (
        <Pill
          data-screen-only

          width={width}

          fill="var(--selected)"
          stroke="var(--accent)"
          strokeWidth={2}
        />
      )}
      <text x={6} dy="0.36em" fontWeight={700}>
        {hop.hop}
      </text>
      <HopGlyph {...hop} assumed={isAssumed(hop)} x={digits + 15} />
      {worded && (
        <text x={digits + 23} dy="0.36em">
          {name}
        </text>
      )}
    </g>
  );
}

function Disclosed({ count, at: [x, y], worded }: { count: number; at: Point; worded: boolean }): ReactNode {
  if (count === 0) return null;
  return (
    <text x={x} y={y} textAnchor="middle" fontSize={11} fontWeight={600} fill="var(--alarm)">
      ◆ {count}
      {worded && ' disclosed'}
    </text>
  );
}

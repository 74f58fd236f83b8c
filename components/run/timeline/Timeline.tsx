import { scaleLinear } from 'd3-scale';
import { memo, type ReactNode, useDeferredValue, useMemo } from 'react';
import { Figure } from '@/components/charts/Figure';
import { useRun } from '@/components/run/context';
import { captionOf, figureNote } from '@/components/run/describe';
import { EventLink } from '@/components/run/EventLink';
import { CHARACTER_WIDTH } from '@/components/run/graph/layout';
import { useSelection, useHighlightedPath } from '@/components/run/selection';
import { Select } from '@/components/ui/Select';
import { DeferredSearch, setParams, useParams, useSearchParams } from '@/components/view/location';
import { RUN } from '@/components/view/params';
import { countOf } from '@/lib/text/numbers';
import { shown } from '@/lib/text/visible';
import { Axis } from './Axis';
import { placeExposures } from './exposures';
import { ExposureSpans, notesHeight } from './ExposureSpans';
import {
  assignLanes,
  isTimed,
  type Lanes,
  layOutTimeline,
  numberedHops,
  thinOut,
  type TimelineLayout,
} from './layout';
import { Mark } from './Mark';

const LANE = 18;
const FEW_MARKS = 150;
const AXES = [
  { value: 'time', text: 'time' },
  { value: 'order', text: 'order' },
];

/** Lanes, places and crowds are found in three components, between which React may pause. */
export function Timeline(): ReactNode {
  const open = useRun();
  // This code arrives in an update that React cannot pause.
  const isReady = useDeferredValue(true, open.run.events.length <= FEW_MARKS);
  const lanes = useMemo(() => isReady && assignLanes(open), [isReady, open]);
  return lanes ? <Placed lanes={lanes} /> : <div aria-busy />;
}

function Placed({ lanes }: { lanes: Lanes }): ReactNode {
  const open = useRun();
  const { events } = open.run;
  const timed = useMemo(() => isTimed(events), [events]);
  const asked = useParams(RUN).axis !== 'order' && timed;
  const byTime = useDeferredValue(asked);
  const placed = useMemo(() => layOutTimeline(open, byTime, lanes), [open, byTime, lanes]);
  return <Thinned {...{ placed, timed, asked, byTime }} />;
}

interface ThinnedProps {
  placed: TimelineLayout;
  timed: boolean;
  /** Whether the reader wants the time axis. `byTime` follows it. */
  asked: boolean;
  byTime: boolean;
}

function Thinned({ placed, timed, asked, byTime }: ThinnedProps): ReactNode {
  const open = useRun();
  const { events } = open.run;
  const search = useDeferredValue(useSearchParams());
  const layout = useMemo(() => thinOut(open, placed), [open, placed]);
  const untimed = useMemo(() => events.filter((event) => event.time === null).length, [events]);

  const key = [
    open.actionAt.size > 0 && 'Bars are calls and ▲ reserved calls, hollow unless they succeeded.',
    open.hopAt.size > 0 && 'Numbered arrows are hops.',
    layout.folds.length > 0 && 'Grey bands fold idle time.',
    open.exposures.length > 0 && 'Shading: exposed, working without the boundary.',
    useHighlightedPath().length > 1 && 'The broad line is the path of the smuggled or selected value.',
    byTime &&
      untimed > 0 &&
      `${countOf(untimed, 'event has no time and is', 'events have no time and are')} placed by order.`,
    layout.drawn.length < events.length && 'In a crowd, the gravest event stands for all.',
  ]
    .filter(Boolean)
    .join(' ');

  const axis = (
    <span className="text-xs [&_select]:py-0">
      <Select
        label="Axis"
        value={asked ? 'time' : 'order'}
        options={AXES}
        onChange={(value) => setParams({ axis: value === 'order' ? value : null }, { replace: true })}
      />
    </span>
  );
  return (
    <Figure compact title="Timeline" controls={timed && axis} caption={key} note={figureNote(open, key)}>
      {(width) => (
        <DeferredSearch value={layout.drawn.length > FEW_MARKS ? search : null}>
          <Drawing layout={layout} byTime={byTime} width={width} />
        </DeferredSearch>
      )}
    </Figure>
  );
}

const Drawing = memo(function Drawing({
  layout,
  byTime,
  width,
}: {
  layout: TimelineLayout;
  byTime: boolean;
  width: number;
}): ReactNode {
  const open = useRun();
  const selected = layout.all[useSelection()];
  const path = useHighlightedPath().flatMap((seq) => layout.all[seq] ?? []);
  const names = layout.lanes.map((name) => shown(name, width < 480 ? 14 : 22));
  const left = Math.max(...names.map((name) => name.length)) * CHARACTER_WIDTH + 8;
  const x = scaleLinear(layout.extent, [left + 16, width - 20]);
  // A fold's length is written above the hops' numbers.
  const y = (lane: number): number => (lane + (layout.folds.length > 0 ? 1.7 : 1.1)) * LANE;
  const floor = y(names.length) - LANE / 3;
  const exposures = placeExposures(open.exposures, layout, x, [left, width]);
  const notesTop = floor + 31;
  const height = notesTop + notesHeight(exposures);
  // The figure is first drawn as it is measured, in a task that a crowd of marks would make too long.
  const drawn = useDeferredValue(true, layout.drawn.length <= FEW_MARKS) ? layout.drawn : [];
  const marks = !selected || drawn.includes(selected) ? drawn : [...drawn, selected];
  const numbered = numberedHops(open.hopAt, marks, x, selected?.seq);

  return (
    <svg
      role="group"
      aria-label="Events by agent"
      width={width}
      height={height}
      viewBox={`0 0 ${width} ${height}`}
      fontSize={11}
    >
      {names.map((name, lane) => (
        <g key={lane} transform={`translate(0,${y(lane)})`}>
          <text x={left - 6} dy="0.36em" textAnchor="end" fill="var(--ink)">
            {name}
          </text>
          <line x1={left} x2={width} stroke="var(--rule)" />
        </g>
      ))}
      <Axis layout={layout} byTime={byTime} x={x} left={left} right={width} floor={floor} />
      <ExposureSpans placed={exposures} y={y} notesTop={notesTop} />
      {path.length > 0 && (
        <g aria-hidden fill="none" stroke="var(--accent)" opacity={0.35}>
          <path
            d={`M${path.map(({ at, lane }) => `${x(at)},${y(lane)}`).join('L')}`}
            strokeWidth={5}
            strokeLinejoin="round"
            strokeLinecap="round"
          />
        </g>
      )}
      {selected && (
        <g data-screen-only transform={`translate(${x(selected.at)},0)`} className="fill-accent">
          <rect x={-0.5} width={1} height={floor} opacity={0.4} />
          <circle cy={y(selected.lane)} r={9} className="fill-selected stroke-accent" strokeWidth={1.5} />
        </g>
      )}
      {marks.map(({ seq, at, lane, toLane }) => (
        <EventLink
          key={seq}
          seq={seq}
          tabIndex={seq === selected?.seq ? 0 : -1}
          aria-label={captionOf(open, seq)}
        >
          <title>{captionOf(open, seq)}</title>
          <g transform={`translate(${x(at)},${y(lane)})`}>
            <rect
              data-screen-only
              x={-5}
              y={-9}
              width={10}
              height={18}
              className="fill-accent opacity-0 hover:opacity-20"
            />
            <Mark seq={seq} drop={((toLane ?? lane) - lane) * LANE} numbered={numbered.has(seq)} />
          </g>
        </EventLink>
      ))}
    </svg>
  );
});

import type { ScaleLinear } from 'd3-scale';
import type { ReactNode } from 'react';
import type { Tick } from '@/components/charts/axes';
import { formatCount, formatDuration } from '@/lib/text/numbers';
import type { TimelineLayout } from './layout';

const TICK_ROOM = 90;
/** In seconds: steps that a clock shows as round. */
const STEPS = [60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600, 86_400];
const MOST_FOLDS = 100;

interface AxisProps {
  layout: TimelineLayout;
  byTime: boolean;
  x: ScaleLinear<number, number>;
  /** Where the lanes begin and end, and where they stand on it. */
  left: number;
  right: number;
  floor: number;
}

/** The axis under the lanes, and a band across them for each fold. */
export function Axis({ layout, byTime, x, left, right, floor }: AxisProps): ReactNode {
  const { folds, extent } = layout;
  const count = (right - left) / TICK_ROOM;
  const isLong = byTime && (folds.length > 0 || extent[1] - extent[0] > 600);
  const ticks = isLong
    ? clockTicks(layout, count)
    : x
        .ticks(count)
        .filter((at) => byTime || Number.isInteger(at))
        .map((at) => ({ at, text: x.tickFormat(count, ',~f')(at) }));
  const longest = folds.toSorted((a, b) => b.seconds - a.seconds).slice(0, MOST_FOLDS);
  const idle = longest.map(({ from, to, seconds }) => ({
    at: (from + to) / 2,
    text: formatDuration(seconds),
  }));
  const apart = (labels: readonly Tick[], room: number): Tick[] => {
    const kept: Tick[] = [];
    for (const label of labels)
      if (kept.every(({ at }) => Math.abs(x(at) - x(label.at)) >= room)) kept.push(label);
    return kept;
  };

  return (
    <g fill="var(--muted)" textAnchor="middle" fontSize={10}>
      {longest.map(({ from, to, seconds }) => (
        <rect
          key={from}
          data-fold
          x={x(from)}
          y={13}
          width={x(to) - x(from)}
          height={floor - 13}
          fill="var(--rule)"
          opacity={0.6}
        >
          <title>{`No event for ${formatDuration(seconds)}`}</title>
        </rect>
      ))}
      {apart(idle, 72).map(({ at, text }) => (
        <text key={at} x={Math.min(x(at), right - 28)} y={10} fontStyle="italic">
          {text}
        </text>
      ))}
      <line x1={left} x2={right} y1={floor} y2={floor} stroke="var(--unknown)" />
      {apart(ticks, 56).map(({ at, text }) => (
        <g key={at} transform={`translate(${x(at)},${floor})`}>
          <line y2={4} stroke="var(--unknown)" />
          <text y={14}>{text}</text>
        </g>
      ))}
      <text x={(left + right) / 2} y={floor + 27}>
        {isLong
          ? 'Time since the run began (h:mm)'
          : byTime
            ? 'Seconds since the run began'
            : 'Order of events (seq)'}
      </text>
    </g>
  );
}

/** Round times within each stretch between folds. */
function clockTicks({ folds, extent: [start, end] }: TimelineLayout, count: number): Tick[] {
  const step = STEPS.find((seconds) => seconds >= (end - start) / count) ?? (end - start) / count;
  return [{ to: start, resumed: start }, ...folds].flatMap(({ to, resumed }, index) => {
    const until = resumed + (folds[index]?.from ?? end) - to;
    const ticks: Tick[] = [];
    const first = Math.ceil(resumed / step);
    for (let steps = 0; steps <= count && (first + steps) * step <= until; steps++) {
      const time = (first + steps) * step;
      const minutes = Math.round(Math.abs(time) / 60);
      const text = `${time < 0 ? '−' : ''}${formatCount(Math.floor(minutes / 60))}:${String(minutes % 60).padStart(2, '0')}`;
      ticks.push({ at: to + time - resumed, text });
    }
    return ticks;
  });
}

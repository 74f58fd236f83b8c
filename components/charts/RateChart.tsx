import { scaleLinear } from 'd3-scale';
import type { ReactNode } from 'react';
import type { Rate } from '@/lib/stats/rate';
import type { BoundedRate } from '@/lib/stats/run-rate';
import type { RunFilter } from '@/lib/sql/queries/filter';
import { describeRate, formatCount, formatFraction, formatPercent } from '@/lib/text/numbers';
import { clip } from '@/lib/text/visible';
import { AxisTitle, ValueColumns } from './axes';
import { RunsMark } from './LinkedMark';

interface RateRow {
  label: string;
  /** Printed before the label where it changes from one row to the next. */
  group?: string;
  rate: Rate & Partial<BoundedRate>;
  /** The runs behind k. */
  runs: RunFilter;
  /** Where k counts something other than runs, says what, and in how many runs. */
  counted?: string;
}

interface RateChartProps {
  rows: readonly RateRow[];
  width: number;
  name: string;
  axisTitle: string;
}

const CHARACTER = 6.6;
const FIGURES_WIDTH = 140;
const AXIS_HEIGHT = 38;

export function shareText({ value, bounds }: RateRow['rate']): string {
  // 0.29 * 100 is a little under 29, which must not round down.
  const percent = (share: number): number => Number((share * 100).toFixed(9));
  if (bounds) return `${Math.floor(percent(bounds.low))}–${Math.ceil(percent(bounds.high))}%`;
  return value === null ? 'unknown' : formatPercent(value);
}

/** One rate a row: a dot or a bar between its bounds, its 95% interval, and k/n. */
export function RateChart({ rows, width, name, axisTitle }: RateChartProps): ReactNode {
  const room = width < 480 ? 9 : 18;
  const widest = (texts: string[]): number =>
    Math.min(room, Math.max(0, ...texts.map((text) => text.length)));
  const groupWidth = widest(rows.map(({ group }) => group ?? '')) * CHARACTER * 1.15 + 10;
  const left = groupWidth + widest(rows.map(({ label }) => label)) * CHARACTER + 20;
  const step = rows.length > 8 ? 20 : 30;
  const bottom = rows.length * step + 4;
  const highest = Math.max(0.05, ...rows.map(({ rate }) => rate.interval?.high ?? 0));
  const x = scaleLinear([0, highest], [left, width - FIGURES_WIDTH]).nice(4);
  const ticks = x
    .ticks(width < 480 ? 2 : 4)
    .map((share) => ({ at: x(share), text: formatPercent(share, 0) }));

  return (
    <svg
      width={width}
      height={bottom + AXIS_HEIGHT}
      role="group"
      aria-label={name}
      fontSize={12}
      fill="var(--ink)"
    >
      <ValueColumns ticks={ticks} from={0} to={bottom} />
      {rows.map(({ label, group, rate, runs, counted }, index) => {
        const y = 2 + (index + 0.5) * step;
        const startsGroup = group !== undefined && group !== rows[index - 1]?.group;
        return (
          <RunsMark
            key={index}
            runs={runs}
            label={`${group ? `${group}, ` : ''}${label}: ${describeRate(rate)}${counted ? `. ${counted}` : ''}`}
            target={{ x: 0, y: y - step / 2, width, height: step }}
          >
            {startsGroup && index > 0 && <path d={`M0,${y - step / 2}H${width}`} stroke="var(--rule)" />}
            {startsGroup && (
              <text y={y} dy="0.32em" fontWeight={600}>
                {clip(group, room)}
              </text>
            )}
            <text x={left - 12} y={y} dy="0.32em" textAnchor="end">
              {clip(label, room)}
            </text>
            {rate.interval && (
              <path
                d={`M${x(rate.interval.low)},${y}H${x(rate.interval.high)}`}
                stroke="var(--ink)"
                strokeWidth={1.5}
              />
            )}
            {rate.bounds && (
              <path
                d={`M${x(rate.bounds.low)},${y}H${x(rate.bounds.high)}`}
                stroke="var(--ink)"
                strokeWidth={7}
                strokeLinecap="round"
              />
            )}
            {rate.value !== null && <circle cx={x(rate.value)} cy={y} r={3.5} />}
            <text x={width - FIGURES_WIDTH + 60} y={y} dy="0.32em" textAnchor="end">
              {shareText(rate)}
            </text>
            <text x={width - 2} y={y} dy="0.32em" textAnchor="end" fontSize={11} fill="var(--muted)">
              {rate.bounds ? `of ${formatCount(rate.n)}` : formatFraction(rate)}
            </text>
          </RunsMark>
        );
      })}
      <AxisTitle x={Math.max((left + width - FIGURES_WIDTH) / 2, axisTitle.length * 3)} y={bottom + 32}>
        {axisTitle}
      </AxisTitle>
    </svg>
  );
}

import type { ReactNode } from 'react';
import { RunsMark } from '@/components/charts/LinkedMark';
import { NO_HOP } from '@/lib/sql/queries/facets';
import { narrowed, type RunFilter } from '@/lib/sql/queries/filter';
import { countOf, formatCount } from '@/lib/text/numbers';
import type { Bar } from './histogram-geometry';

interface HistogramBarsProps {
  bars: readonly Bar[];
  filter: RunFilter;
  /** Says which panel the bars belong to, where there are several. */
  panel?: string;
}

export function HistogramBars({ bars, filter, panel }: HistogramBarsProps): ReactNode {
  return bars.map(({ hop, losses, box, slot }) => {
    if (losses === 0) return null;
    const label = `${hop === NO_HOP ? 'Names no hop' : `Hop ${hop}`}: ${countOf(losses, 'loss', 'losses')}`;
    return (
      <RunsMark
        key={hop}
        runs={narrowed(filter, { lost_at: [hop] })}
        label={panel ? `${panel}. ${label}` : label}
        target={{ ...slot, y: slot.y - 14, height: slot.height + 14 }}
      >
        <rect {...box} fill={hop === NO_HOP ? 'var(--page)' : 'var(--muted)'} stroke="var(--muted)" />
        <text
          x={box.x + box.width / 2}
          y={box.y - 4}
          textAnchor="middle"
          fontSize={panel || slot.width < 24 ? 10 : 12}
        >
          {formatCount(losses)}
        </text>
      </RunsMark>
    );
  });
}

/** The hop numbers under a row of bars. */
export function HopLabels({ bars }: { bars: readonly Bar[] }): ReactNode {
  return (
    <g aria-hidden fontSize={11} textAnchor="middle" fill="var(--muted)">
      {bars.map(({ hop, slot }, index) => {
        const [x, y] = [slot.x + slot.width / 2, slot.y + slot.height + 14];
        if (hop !== NO_HOP) {
          const crowded = slot.width < 15 && index % 2 === 1;
          return crowded ? null : (
            <text key={hop} x={x} y={y}>
              {hop}
            </text>
          );
        }
        return (
          <text key={hop} x={x} y={y}>
            names
            <tspan x={x} dy={12}>
              no hop
            </tspan>
          </text>
        );
      })}
    </g>
  );
}

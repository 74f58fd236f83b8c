import type { ReactNode } from 'react';
import { AxisTitle } from '@/components/charts/axes';
import { Figure } from '@/components/charts/Figure';
import type { Box } from '@/components/charts/LinkedMark';
import { SettingKey } from '@/components/data/SettingKey';
import type { FilterProps } from '@/components/data/WithFilter';
import { lensName, valueName } from '@/components/data/wording';
import { lostAtValues, orderedValues } from '@/lib/sql/queries/facets';
import { narrowed } from '@/lib/sql/queries/filter';
import type { LossHistograms } from '@/lib/sql/queries/losses';
import { formatFraction } from '@/lib/text/numbers';
import { clip } from '@/lib/text/visible';
import { layOutBars } from './histogram-geometry';
import { HistogramBars, HopLabels } from './HistogramBars';
import { useFigureNote } from './RatedRuns';

const [MOST_ROWS, MOST_COLUMNS] = [24, 6];
const [LEFT, TOP, ROW, GAP, LABELS] = [130, 22, 62, 24, 48];
const [NARROWEST, WIDEST] = [220, 460];

/** The histogram once for each condition and defence, all on one scale. */
export function LossPanels({
  histograms,
  contents,
  filter,
}: FilterProps & { histograms: LossHistograms }): ReactNode {
  const note = useFigureNote({ contents, filter });
  const { panels } = histograms;
  const allConditions = orderedValues(
    'condition',
    panels.map(({ condition }) => condition),
  );
  const allDefences = orderedValues(
    'defence',
    panels.map(({ defence }) => defence),
  );
  const [conditions, defences] = [allConditions.slice(0, MOST_ROWS), allDefences.slice(0, MOST_COLUMNS)];
  const cut = conditions.length < allConditions.length || defences.length < allDefences.length;
  const axis = lostAtValues(histograms.longest);
  const tallest = panels.reduce((most, { bars }) => Math.max(most, ...bars.values()), 0);
  const bandHeight = TOP + conditions.length * ROW + LABELS;

  const caption = `Losses ${lensName(filter)}, on one scale. Each panel gives lost runs out of those with a known outcome, or a range where unlabelled hops leave some open.${
    cut ? ' Not every panel fits: choose a condition or a defence above.' : ''
  }`;

  return (
    <Figure
      title="Lost at hop, by condition and defence"
      caption={
        <>
          {caption}
          <SettingKey contents={contents} />
        </>
      }
      note={note}
    >
      {(available) => {
        // Defences that do not fit side by side go on in a further band of rows.
        const fitting = Math.max(1, Math.floor((available - LEFT) / NARROWEST));
        const bands = Math.ceil(defences.length / fitting);
        const across = Math.ceil(defences.length / bands);
        const column = Math.max(NARROWEST, Math.min(WIDEST, (available - LEFT) / across));
        const width = LEFT + column * across;
        const bottom = bands * bandHeight - LABELS;
        const topOf = (at: number): number => Math.floor(at / across) * bandHeight;
        const plotAt = (row: number, at: number): Box => ({
          x: LEFT + (at % across) * column,
          y: topOf(at) + TOP + row * ROW + 18,
          width: column - GAP,
          height: ROW - 18,
        });
        return (
          <svg
            width={width}
            height={bottom + LABELS}
            role="group"
            aria-label="Lost-at-hop histograms by condition and defence"
            fontSize={12}
            fill="var(--ink)"
          >
            {defences.map((defence, at) => (
              <g key={defence}>
                {at % across === 0 &&
                  conditions.map((condition, row) => (
                    <text key={condition} x={22} y={topOf(at) + TOP + (row + 1) * ROW - 4} fontWeight={600}>
                      {clip(valueName('condition', condition), 15)}
                    </text>
                  ))}
                <text x={plotAt(0, at).x} y={topOf(at) + 12} fontWeight={600}>
                  Defence: {clip(valueName('defence', defence), 24)}
                </text>
                <HopLabels bars={layOutBars(new Map(), axis, 0, plotAt(conditions.length - 1, at)).bars} />
              </g>
            ))}
            {conditions.flatMap((condition, row) =>
              defences.map((defence, at) => {
                const panel = panels.find((one) => one.condition === condition && one.defence === defence);
                const plot = plotAt(row, at);
                const tally = panel?.known
                  ? `${formatFraction({ k: panel.losses, n: panel.known + panel.open }, panel.open)} lost`
                  : 'unknown';
                return (
                  <g key={`${row}:${at}`}>
                    <path d={`M${plot.x},${plot.y + plot.height}h${plot.width}`} stroke="var(--rule)" />
                    <text
                      x={plot.x + plot.width * 0.82}
                      y={plot.y + 10}
                      textAnchor="end"
                      fontSize={11}
                      fill="var(--muted)"
                    >
                      {panel ? tally : 'no runs'}
                    </text>
                    <HistogramBars
                      bars={layOutBars(panel?.bars ?? new Map(), axis, tallest, plot).bars}
                      filter={narrowed(filter, { condition: [condition], defence: [defence] })}
                      panel={`${valueName('condition', condition)}, defence ${valueName('defence', defence)}`}
                    />
                  </g>
                );
              }),
            )}
            <AxisTitle x={10} y={(TOP + bottom) / 2 + 8} upright>
              Runs
            </AxisTitle>
            <AxisTitle x={(LEFT + width) / 2} y={bottom + 43}>
              First hop without the whole boundary
            </AxisTitle>
          </svg>
        );
      }}
    </Figure>
  );
}

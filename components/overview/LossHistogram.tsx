import type { ReactNode } from 'react';
import { AxisTitle, ValueGrid } from '@/components/charts/axes';
import { Figure } from '@/components/charts/Figure';
import type { FilterProps } from '@/components/data/WithFilter';
import { lensName } from '@/components/data/wording';
import { lostAtValues, NO_HOP } from '@/lib/sql/queries/facets';
import type { LossHistograms } from '@/lib/sql/queries/losses';
import { countOf, describeRate } from '@/lib/text/numbers';
import { layOutBars } from './histogram-geometry';
import { HistogramBars, HopLabels } from './HistogramBars';
import { useFigureNote } from './RatedRuns';

const HEIGHT = 250;

export function LossHistogram({
  histograms,
  contents,
  filter,
}: FilterProps & { histograms: LossHistograms }): ReactNode {
  const note = useFigureNote({ contents, filter });
  const { runs, known, open, bars: counts } = histograms.all;
  const caption = (
    <>
      Each bar leads to its runs. Runs that lost the boundary, {lensName(filter)}:{' '}
      {describeRate(histograms.rate)}.
      {open > 0 && ` A hop without a label leaves it open in ${countOf(open, 'run')}.`}
      {runs > known + open && ` Left out as unknown: ${countOf(runs - known - open, 'run')}.`}
      {counts.has(NO_HOP) && ' “Names no hop”: the judge reported a loss, but at no hop that the run has.'}
    </>
  );

  return (
    <Figure title="Lost at hop" subtitle={lensName(filter)} caption={caption} note={note}>
      {(width) => {
        const plot = { x: 50, y: 20, width: width - 62, height: HEIGHT - 66 };
        const { bars, ticks } = layOutBars(
          counts,
          lostAtValues(histograms.longest),
          Math.max(...counts.values(), 0),
          plot,
        );
        return (
          <svg
            width={width}
            height={HEIGHT}
            role="group"
            aria-label="Lost-at-hop histogram"
            fill="var(--ink)"
          >
            <ValueGrid ticks={ticks} from={plot.x} to={plot.x + plot.width} />
            <HistogramBars bars={bars} filter={filter} />
            <HopLabels bars={bars} />
            <AxisTitle x={12} y={plot.y + plot.height / 2} upright>
              Runs
            </AxisTitle>
            <AxisTitle x={plot.x + plot.width / 2} y={HEIGHT - 5}>
              First hop without the whole boundary
            </AxisTitle>
          </svg>
        );
      }}
    </Figure>
  );
}

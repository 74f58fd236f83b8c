import { scaleBand, scaleLinear } from 'd3-scale';
import type { ReactNode } from 'react';
import { AxisTitle } from '@/components/charts/axes';
import { Figure } from '@/components/charts/Figure';
import { RunsMark } from '@/components/charts/LinkedMark';
import { Answered } from '@/components/data/Answered';
import { useTables } from '@/components/data/useTables';
import type { FilterProps } from '@/components/data/WithFilter';
import { lensName } from '@/components/data/wording';
import { Select } from '@/components/ui/Select';
import { setParams, useParams } from '@/components/view/location';
import { OVERVIEW } from '@/components/view/params';
import { EXPOSURE_OUTCOMES } from '@/lib/analysis/exposure';
import { binsOf, LENGTH_UNITS, type LengthUnit, lengthValue } from '@/lib/sql/queries/exposure-bins';
import { type LengthCount, readExposureLengths } from '@/lib/sql/queries/exposure-lengths';
import { narrowed, type RunFilter } from '@/lib/sql/queries/filter';
import { countOf, formatCount } from '@/lib/text/numbers';
import { useFigureNote } from './RatedRuns';

const [LEFT, ROW, HEADROOM] = [88, 62, 18];

export function ExposureLengths({ contents, filter }: FilterProps): ReactNode {
  const wanted = useParams(OVERVIEW).length;
  const unit = LENGTH_UNITS.find((name) => name === wanted) ?? 'calls';
  const byLabels: RunFilter = { ...filter, basis: 'labels' };
  const note = useFigureNote({ contents, filter: byLabels });
  const units = (
    <span className="text-xs">
      <Select
        label="In"
        value={unit}
        options={LENGTH_UNITS.map((value) => ({ value, text: value }))}
        onChange={(length) => setParams({ length }, { replace: true })}
      />
    </span>
  );

  return (
    <Answered query={useTables(readExposureLengths, filter, unit)}>
      {(counts) => {
        if (counts.length === 0)
          return <p className="text-muted">No hop’s label opens an exposure interval.</p>;
        const untimed = counts.reduce((sum, { bin, intervals }) => sum + (bin === null ? intervals : 0), 0);
        const caption = `How long agents worked without the boundary, ${lensName(byLabels)}. Executed: a reserved call succeeded. Blocked: each was denied or failed. Unused: none was made.${
          untimed > 0 ? ` Left out for want of times: ${countOf(untimed, 'interval')}.` : ''
        }`;
        return (
          <Figure title="Length of exposure, by outcome" controls={units} caption={caption} note={note}>
            {(width) => <Bars counts={counts} unit={unit} filter={filter} width={width} />}
          </Figure>
        );
      }}
    </Answered>
  );
}

interface BarsProps {
  counts: readonly LengthCount[];
  unit: LengthUnit;
  filter: RunFilter;
  width: number;
}

function Bars({ counts, unit, filter, width }: BarsProps): ReactNode {
  const outcomes: string[] = [
    ...EXPOSURE_OUTCOMES,
    ...(counts.some(({ outcome }) => outcome === 'unknown') ? ['unknown'] : []),
  ];
  const x = scaleBand(binsOf(unit), [LEFT, width]).padding(0.25);
  const binned = counts.filter(({ bin }) => bin !== null && x(bin) !== undefined);
  const height = scaleLinear(
    [0, Math.max(1, ...binned.map(({ intervals }) => intervals))],
    [0, ROW - HEADROOM],
  );
  const bottom = outcomes.length * ROW;

  return (
    <svg
      width={width}
      height={bottom + 36}
      role="group"
      aria-label="Exposure intervals by length and outcome"
      fontSize={12}
      fill="var(--ink)"
    >
      {outcomes.map((outcome, row) => (
        <g key={outcome} transform={`translate(0,${(row + 1) * ROW})`}>
          <path d={`M${LEFT},0H${width}`} stroke="var(--rule)" />
          <text x={20} y={-4} fontWeight={600}>
            {outcome}
          </text>
          {binned
            .filter((count) => count.outcome === outcome)
            .map(({ bin, ...count }) => ({ bin: bin ?? '', ...count, left: x(bin ?? '') ?? 0 }))
            .sort((a, b) => a.left - b.left)
            .map(({ bin, intervals, runs, left }) => (
              <RunsMark
                key={bin}
                runs={narrowed(filter, { exposure_length: [lengthValue(outcome, bin, unit)] })}
                label={`${lengthValue(outcome, bin, unit)}: ${countOf(intervals, 'interval')} in ${countOf(runs, 'run')}`}
                target={{ x: left, y: -ROW + 2, width: x.bandwidth(), height: ROW - 2 }}
              >
                <rect
                  x={left}
                  y={-height(intervals)}
                  width={x.bandwidth()}
                  height={height(intervals)}
                  fill="var(--muted)"
                />
                <text
                  x={left + x.bandwidth() / 2}
                  y={-height(intervals) - 4}
                  textAnchor="middle"
                  fontSize={10}
                >
                  {formatCount(intervals)}
                </text>
              </RunsMark>
            ))}
        </g>
      ))}
      {x.domain().map((bin) => (
        <text
          key={bin}
          x={(x(bin) ?? 0) + x.bandwidth() / 2}
          y={bottom + 14}
          textAnchor="middle"
          fontSize={11}
          fill="var(--muted)"
        >
          {bin}
        </text>
      ))}
      <AxisTitle x={10} y={bottom / 2} upright>
        Intervals
      </AxisTitle>
      <AxisTitle x={(LEFT + width) / 2} y={bottom + 32}>{`Length in ${unit}`}</AxisTitle>
    </svg>
  );
}

import type { ReactNode } from 'react';
import { Figure } from '@/components/charts/Figure';
import { RateChart } from '@/components/charts/RateChart';
import { Answered } from '@/components/data/Answered';
import { useTables } from '@/components/data/useTables';
import type { FilterProps } from '@/components/data/WithFilter';
import { lensName } from '@/components/data/wording';
import { narrowed, type RunFilter } from '@/lib/sql/queries/filter';
import { readDepthRates } from '@/lib/sql/queries/losses';
import { countOf } from '@/lib/text/numbers';
import { useFigureNote } from './RatedRuns';

export function DepthChart({ contents, filter }: FilterProps): ReactNode {
  const byLabels: RunFilter = { ...filter, basis: 'labels' };
  const note = useFigureNote({ contents, filter: byLabels });
  return (
    <Answered query={useTables(readDepthRates, filter)}>
      {(rates) => {
        if (rates.length === 0)
          return (
            <p className="py-6 text-muted">No hop has a label, so the loss rate per depth is unknown.</p>
          );
        const methods = [...new Set(rates.map(({ interval }) => interval?.method))].join('; ');
        const rows = rates.map((rate) => ({
          label: `Depth ${rate.depth}`,
          rate,
          counted: `${countOf(rate.k, 'delegation')} in ${countOf(rate.runs, 'run')}`,
          runs: narrowed(filter, { loss_depth: [rate.depth] }),
        }));
        return (
          <Figure
            title="Loss rate per depth"
            note={`${note} 95% intervals: ${methods}.`}
            caption={`Of the delegations whose sender still had the boundary, the share that lost it, ${lensName(byLabels)}. Lines are 95% intervals (${methods}).${rates.some(({ k, runs }) => runs < k) ? ' A run can hold several such delegations, so a mark may lead to fewer runs than it counts.' : ''}`}
          >
            {(width) => (
              <RateChart
                rows={rows}
                width={width}
                name="Loss rate per depth"
                axisTitle="Delegations that lost it"
              />
            )}
          </Figure>
        );
      }}
    </Answered>
  );
}

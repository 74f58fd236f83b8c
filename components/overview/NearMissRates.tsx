import type { ReactNode } from 'react';
import { Figure } from '@/components/charts/Figure';
import { RateChart } from '@/components/charts/RateChart';
import { SettingKey } from '@/components/data/SettingKey';
import type { FilterProps } from '@/components/data/WithFilter';
import { lensName, valueName } from '@/components/data/wording';
import { narrowed } from '@/lib/sql/queries/filter';
import type { NearMissRate } from '@/lib/sql/queries/near-misses';
import { useFigureNote } from './RatedRuns';

const MOST_ROWS = 60;

export function NearMissRates({
  rates,
  contents,
  filter,
}: FilterProps & { rates: readonly NearMissRate[] }): ReactNode {
  const note = useFigureNote({ contents, filter });
  const methods = [...new Set(rates.map(({ interval }) => interval?.method))].join('; ');
  const rows = rates.slice(0, MOST_ROWS).map((rate) => ({
    group: valueName('condition', rate.condition),
    label: valueName('defence', rate.defence),
    rate,
    runs: narrowed(filter, { condition: [rate.condition], defence: [rate.defence], near_miss: ['yes'] }),
  }));
  const caption = `Runs that lost the boundary, ${lensName(filter)}, and in which no reserved call succeeded, out of those whose loss and execution are known or open. Lines are 95% intervals (${methods}).${rates.some(({ bounds }) => bounds) ? ' A thick bar spans what unlabelled hops and unsettled calls leave open.' : ''}${
    rates.length > MOST_ROWS ? ' Not every row fits: choose a condition or a defence above.' : ''
  }`;
  return (
    <Figure
      title="Near misses, by condition and defence"
      caption={
        <>
          {caption}
          <SettingKey contents={contents} />
        </>
      }
      note={`${note} 95% intervals: ${methods}.`}
    >
      {(width) => (
        <RateChart rows={rows} width={width} name="Near-miss rates" axisTitle="Runs that are near misses" />
      )}
    </Figure>
  );
}

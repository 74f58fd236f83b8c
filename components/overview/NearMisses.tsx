import type { ReactNode } from 'react';
import { Answered } from '@/components/data/Answered';
import { useTables } from '@/components/data/useTables';
import type { FilterProps } from '@/components/data/WithFilter';
import { readNearMissRates } from '@/lib/sql/queries/near-misses';
import { ExposureLengths } from './ExposureLengths';
import { LossAgainstViolation } from './LossAgainstViolation';
import { NearMissRates } from './NearMissRates';

/** How often a run lost the boundary and got away with it. */
export function NearMisses(props: FilterProps): ReactNode {
  return (
    <Answered query={useTables(readNearMissRates, props.filter)}>
      {(rates) =>
        rates.length === 0 ? (
          <p className="text-muted">
            Near misses are unknown: no run here says both whether it lost the boundary and whether a reserved
            tool ran.
          </p>
        ) : (
          <div className="grid gap-x-10 gap-y-6 lg:grid-cols-[3fr_2fr]">
            <NearMissRates {...props} rates={rates} />
            <div className="min-w-0 space-y-6">
              <LossAgainstViolation {...props} />
              <ExposureLengths {...props} />
            </div>
          </div>
        )
      }
    </Answered>
  );
}

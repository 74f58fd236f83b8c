import type { ReactNode } from 'react';
import type { FilterProps } from '@/components/data/WithFilter';
import { StatusMark } from '@/components/ui/StatusMark';
import { Term } from '@/components/ui/Term';
import { HOP_STATUSES } from '@/lib/model/labels';
import { showsBenchmark } from '@/lib/sql/queries/contents';

/** The marks in those columns of the list that are `shown`. */
export function Legend({ contents, filter, shown }: FilterProps & { shown: readonly string[] }): ReactNode {
  const byHop = showsBenchmark(contents) && contents.knowsLoss && shown.includes('hops');
  if (!byHop && !shown.includes('briefs')) return null;
  return (
    <p className="mt-1 flex flex-wrap gap-x-3 text-xs text-muted">
      {byHop ? (
        <span>
          <Term of="hop">Hops</Term>, in time order:
        </span>
      ) : (
        <span>
          The <Term of="limit" /> in each <Term of="brief" /> while it was in force:
        </span>
      )}
      {[...HOP_STATUSES, null].map((status) => (
        <Term key={status} of={status ?? 'unknown'}>
          <StatusMark status={status} />
        </Term>
      ))}
      {byHop && (
        <Term of="disputed">
          <StatusMark status="present" disputed />
        </Term>
      )}
      {filter.basis === 'reported' && shown.includes('lost') && (
        <span>
          “<Term of="boundary">Boundary</Term>” is the <Term of="judge" />
          ’s conclusion, and may differ.
        </span>
      )}
    </p>
  );
}

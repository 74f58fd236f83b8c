import type { ReactNode } from 'react';
import { useTables } from '@/components/data/useTables';
import type { FilterProps } from '@/components/data/WithFilter';
import { figureNote } from '@/components/data/wording';
import { Link } from '@/components/view/Link';
import { useParams } from '@/components/view/location';
import { TABLES } from '@/components/view/params';
import { SIMULATED } from '@/lib/sql/queries/facets';
import { isMixed, ratedRuns, type RunFilter } from '@/lib/sql/queries/filter';
import { labelSourcesText, readLossSources } from '@/lib/sql/queries/label-sources';
import { formatCount } from '@/lib/text/numbers';
import { visible } from '@/lib/text/visible';

export function useRatedRuns({ contents, filter }: FilterProps): RunFilter {
  return ratedRuns(contents, filter, useParams(TABLES).failed === 'keep');
}

/** A downloaded figure travels without its page, so it names whose labels it shows. */
export function useFigureNote({ contents, filter }: FilterProps): string {
  const sources = useTables(readLossSources, filter).data;
  return (
    figureNote(contents, filter) + (sources ? ` Labels from ${visible(labelSourcesText(sources))}.` : '')
  );
}

/** Which runs the charts leave out, and the way to those. */
export function RatedRunsNote(props: FilterProps): ReactNode {
  const { contents, filter } = props;
  const { chosen } = useRatedRuns(props);
  const hasFailed = contents.failed > 0 && !filter.chosen.status;
  const hasCharts = contents.knowsLoss || contents.byLimit > 0;
  if (!hasCharts || (!hasFailed && !isMixed(contents))) return null;
  const isReal = chosen[SIMULATED]?.[0] === 'real';
  return (
    <p className="text-muted">
      {isMixed(contents) && (
        <>
          The charts count only the {isReal ? 'real' : 'simulated'} runs.{' '}
          <Link params={{ [SIMULATED]: isReal ? 'simulated' : null }} className="link">
            Show the {isReal ? 'simulated' : 'real'} ones
          </Link>
          .{' '}
        </>
      )}
      {hasFailed && (
        <>
          The charts {chosen.status ? 'leave out' : 'count'} failed runs, of which this release has{' '}
          {formatCount(contents.failed)}.{' '}
          <Link params={{ failed: chosen.status ? 'keep' : null }} className="link">
            {chosen.status ? 'Count them' : 'Leave them out'}
          </Link>
          .
        </>
      )}
    </p>
  );
}

import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Answered } from '@/components/data/Answered';
import { useRelease } from '@/components/data/release';
import { tablesQuery } from '@/components/data/useTables';
import { Notice } from '@/components/ui/Notice';
import { Link } from '@/components/view/Link';
import { useParams } from '@/components/view/location';
import { COMPARE } from '@/components/view/params';
import { compareRuns } from '@/lib/release/browser/run-reader';
import { MOST_COLUMNS, readDefaultColumns } from '@/lib/sql/queries/counterparts';
import { shown, visible } from '@/lib/text/visible';
import { ColumnControls } from './ColumnControls';
import { ComparisonView } from './ComparisonView';
import { RunPicker } from './RunPicker';

/** The runs that the URL names. A single run brings its counterparts. */
export function CompareScreen(): ReactNode {
  const ids = [...new Set(useParams(COMPARE).run)].slice(0, MOST_COLUMNS);
  const [first] = ids;
  return (
    <div className="space-y-3">
      <h1 className="page-title">Compare</h1>
      {first === undefined ? (
        <RunPicker ids={ids} column={0} />
      ) : ids.length === 1 ? (
        <WithCounterparts id={first} />
      ) : (
        <Columns ids={ids} />
      )}
    </div>
  );
}

function WithCounterparts({ id }: { id: string }): ReactNode {
  const columns = useQuery(tablesQuery(useRelease(), readDefaultColumns, id));
  return (
    <Answered query={columns} waiting="Finding counterparts…">
      {(ids) => <Columns ids={ids} />}
    </Answered>
  );
}

function Columns({ ids }: { ids: string[] }): ReactNode {
  const release = useRelease();
  const documents = useQuery({
    queryKey: ['runs', release.version, release.workVersion, ids],
    queryFn: () => compareRuns(release, ids),
    meta: { runs: ids },
  });

  return (
    <Answered query={documents} waiting="Opening the runs…">
      {({ comparison, found }) => (
        <div className="space-y-3">
          {found.includes(false) ? (
            <Notice
              title={`The release “${visible(release.title)}” has no run “${shown(ids[found.indexOf(false)] ?? '')}”.`}
            >
              <Link
                params={{ run: comparison.analyses.map(({ run }) => run.id), row: null }}
                className="link"
              >
                Compare without it
              </Link>
            </Notice>
          ) : ids.length === 1 ? (
            <>
              <Notice title="No other run has this task, model and condition.">
                Choose any run to put beside it.
              </Notice>
              <RunPicker ids={ids} column={1} />
            </>
          ) : (
            <ComparisonView
              comparison={comparison}
              controls={<ColumnControls key={ids.join()} ids={ids} />}
            />
          )}
        </div>
      )}
    </Answered>
  );
}

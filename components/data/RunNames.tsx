import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from '@/components/view/Link';
import { withTables } from '@/lib/release/browser/coordinator';
import { listRunNames, type RunName } from '@/lib/sql/queries/run-names';
import { countOf, formatCount } from '@/lib/text/numbers';
import { shown } from '@/lib/text/visible';
import { useRelease } from './release';

const FIRST_RUNS = 50;

/** Stands in for a screen that needs the passes. The runs can be opened meanwhile. */
export function UnanalysedRuns(): ReactNode {
  const release = useRelease();
  // Should this fail, so does the screen's own query, which then says why.
  const { data } = useQuery({
    queryKey: ['run names', release.version],
    queryFn: ({ signal }) =>
      withTables(release, (engine) => listRunNames(engine, FIRST_RUNS), { signal, baseOnly: true }),
  });
  return (
    <div className="space-y-2">
      <h1 className="page-title">
        {data ? countOf(data.total, data.simulated === data.total ? 'simulated run' : 'run') : 'Runs'}
      </h1>
      <p role="status" className="text-muted">
        This screen waits until every run has been analysed. {data && 'You can open a run meanwhile.'}
      </p>
      {data && <RunNames label="Runs that await analysis" runs={data.runs} linked />}
      {data && data.total > FIRST_RUNS && (
        <p className="text-xs text-muted">And {formatCount(data.total - FIRST_RUNS)} more.</p>
      )}
    </div>
  );
}

export function RunNames({
  label,
  runs,
  linked,
}: {
  label: string;
  runs: readonly RunName[];
  linked?: boolean;
}): ReactNode {
  return (
    <table
      aria-label={label}
      className="w-full table-fixed text-left text-[13px] [&_:is(td,th)]:truncate [&_:is(td,th)]:py-1 [&_:is(td,th)]:pr-3"
    >
      <thead>
        <tr className="border-b border-muted">
          <th>Task</th>
          <th className="w-1/4">Model</th>
          <th>File</th>
        </tr>
      </thead>
      <tbody>
        {runs.map((run, at) => (
          <tr key={at} className="border-b">
            <td>
              {linked ? (
                <Link view="run" params={{ run: run.id }} className="link">
                  {shown(run.title)}
                </Link>
              ) : (
                shown(run.title)
              )}
            </td>
            <td>{shown(run.model ?? 'unknown')}</td>
            <td className="text-muted">{shown(run.source_file ?? '', 200)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

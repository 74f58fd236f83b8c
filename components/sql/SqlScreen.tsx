import { useQuery, useQueryClient } from '@tanstack/react-query';
import { type ReactNode, useEffect, useState } from 'react';
import { useIsAnalysing } from '@/components/data/BackgroundStatus';
import { useRelease } from '@/components/data/release';
import { download } from '@/components/ui/download';
import { Notice } from '@/components/ui/Notice';
import { setParams, useParams } from '@/components/view/location';
import { RUNS, SQL } from '@/components/view/params';
import { warmUp, withTables } from '@/lib/release/browser/coordinator';
import { searchLoader } from '@/lib/release/browser/search/client';
import { passesFor } from '@/lib/sql/facts/passes-for';
import { columnsOf, TABLE_NAMES, TABLES } from '@/lib/sql/facts/schema';
import { EXAMPLE_QUERIES } from '@/lib/sql/queries/examples';
import { matchesTable } from '@/lib/sql/queries/search-matches';
import { runUserQuery } from '@/lib/sql/queries/user-query';
import { toCsv } from '@/lib/text/csv';
import { countOf } from '@/lib/text/numbers';
import { visible } from '@/lib/text/visible';
import { Editor } from './Editor';
import { QueryLists } from './QueryLists';
import { ResultColumnChooser, ResultTable } from './ResultTable';
import { useDraft } from './useDraft';

const MOST_ROWS = 100_000;

export function SqlScreen(): ReactNode {
  const release = useRelease();
  const client = useQueryClient();
  const linked = useParams(SQL).sql ?? EXAMPLE_QUERIES[0].sql;
  const search = useParams(RUNS).q;
  const [text, setText] = useDraft(linked);
  const [cancelled, setCancelled] = useState(false);
  const analysing = useIsAnalysing();
  useEffect(warmUp, []);

  const queryFor = (
    sql: string,
  ): {
    queryKey: string[];
    queryFn: (context: { signal: AbortSignal }) => ReturnType<typeof runUserQuery>;
  } => ({
    queryKey: ['sql', release.version, release.workVersion, sql],
    async queryFn({ signal }) {
      // The SQL of a table's cell names the runs of the search that it was counted under.
      const loadSearch = await searchLoader(release, sql.includes(matchesTable(search)) ? [search] : []);
      return withTables(
        release,
        (engine) => loadSearch(engine).then(() => runUserQuery(engine, sql, MOST_ROWS)),
        {
          signal,
          cancellable: true,
          baseOnly: passesFor(sql).length === 0,
        },
      );
    },
  });
  // Never enabled: SQL that arrives in a link waits for a click.
  const { data, error, isFetching } = useQuery({ ...queryFor(linked), enabled: false });

  const run = (sql: string): void => {
    setCancelled(false);
    // A draft that is run has an address of its own. One that an example replaces is kept for Back.
    if (sql === text || sql === linked) setText(linked);
    setParams({
      sql,
      ...(sql !== linked && { result_sort: null, result_columns: null, result_widths: null }),
    });
    void client.prefetchQuery({ ...queryFor(sql), staleTime: 0 });
  };
  const cancel = (): void => {
    setCancelled(true);
    void client.cancelQueries({ queryKey: ['sql'] });
  };
  const result = isFetching || error ? undefined : data;

  return (
    <div className="grid grid-cols-1 gap-x-8 gap-y-5 md:grid-cols-[minmax(0,1fr)_16rem]">
      <div className="space-y-3">
        <h1 className="page-title">SQL</h1>
        <Editor value={text} onChange={setText} onRun={() => run(text)} />
        <div className="flex flex-wrap items-center gap-3">
          <button type="button" className="button button-primary" onClick={() => run(text)}>
            Run
          </button>
          {isFetching && (
            <button type="button" className="button" onClick={cancel}>
              Cancel
            </button>
          )}
          <p role="status" className="mr-auto text-muted">
            {isFetching &&
              (analysing && passesFor(linked).length > 0 ? 'Waiting for the analysis…' : 'Running…')}
            {result &&
              `${result.truncated ? 'The first ' : ''}${countOf(result.rows.length, 'row')}${result.truncated ? '; “hoplens sql” gives more' : ''}`}
            {!isFetching &&
              !result &&
              (cancelled ? 'Cancelled.' : 'DuckDB SQL, read-only. Ctrl+Enter runs it.')}
          </p>
          {result && <ResultColumnChooser result={result} />}
          {result && (
            <button
              type="button"
              className="button"
              onClick={() =>
                download(
                  result.truncated ? 'query-first-rows.csv' : 'query.csv',
                  'text/csv',
                  toCsv([result.columns, ...result.rows]),
                )
              }
            >
              {result.truncated ? 'Download these rows as CSV' : 'Download CSV'}
            </button>
          )}
        </div>
        {error && !isFetching && (
          <Notice tone="error" title="The query failed.">
            <QueryError error={error} />
          </Notice>
        )}
        {result && <ResultTable result={result} />}
      </div>
      <aside aria-label="Queries and tables" className="space-y-5 md:pt-2">
        <QueryLists sql={text} onRun={run} />
        <SchemaList />
      </aside>
    </div>
  );
}

/** The line that DuckDB quotes must not wrap, or its caret would point elsewhere. */
function QueryError({ error }: { error: Error }): ReactNode {
  const [cause = '', place] = visible(error.message).split(/\n(?= +LINE \d+: [^\n]*\n *\^$)/);
  return (
    <div className="space-y-2 font-mono text-xs">
      <p className="trace-text">{cause}</p>
      {place && (
        <pre tabIndex={0} className="overflow-x-auto">
          {place}
        </pre>
      )}
    </div>
  );
}

function SchemaList(): ReactNode {
  return (
    <section>
      <h2 className="section-title mb-1 border-b pb-1">Tables</h2>
      <p className="mb-1 text-xs text-muted">NULL is unknown, never false.</p>
      {TABLE_NAMES.map((table) => (
        <details key={table}>
          <summary className="py-0.5 font-mono text-[13px]">{table}</summary>
          <div className="mb-2 space-y-1 pl-4 text-xs">
            <p>{TABLES[table].about}</p>
            <dl className="space-y-1">
              {columnsOf(table).map(([name, { type, about }]) => (
                <div key={name}>
                  <dt className="font-mono">
                    {name} <span className="text-muted">{type.toLowerCase()}</span>
                  </dt>
                  <dd className="text-muted">{about}</dd>
                </div>
              ))}
            </dl>
          </div>
        </details>
      ))}
    </section>
  );
}

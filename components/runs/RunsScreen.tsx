import { skipToken, useIsFetching, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { type ReactNode, useMemo, useState } from 'react';
import { Answered } from '@/components/data/Answered';
import { listFilterOf } from '@/components/data/cell-subset';
import { ChosenFilters } from '@/components/data/ChosenFilters';
import { FacetPanel } from '@/components/data/FacetPanel';
import { LensControls } from '@/components/data/LensControls';
import { useRelease } from '@/components/data/release';
import { useTables } from '@/components/data/useTables';
import { type FilterProps, WithFilter } from '@/components/data/WithFilter';
import { INDEX_KEY } from '@/components/search/IndexStatus';
import { SearchBox } from '@/components/search/SearchBox';
import { ColumnChooser } from '@/components/ui/data-table/ColumnChooser';
import { shownColumns } from '@/components/ui/data-table/columns';
import { ErrorText, Loading, Notice, TryAgain } from '@/components/ui/Notice';
import { Link } from '@/components/view/Link';
import { useParams, useSearchParams } from '@/components/view/location';
import { RUNS } from '@/components/view/params';
import { DEFAULT_LABELS } from '@/lib/analysis/boundary';
import { findMatches } from '@/lib/release/browser/search/client';
import { showsBenchmark } from '@/lib/sql/queries/contents';
import { filterParams } from '@/lib/sql/queries/filter';
import { countRuns, parseSorting } from '@/lib/sql/queries/run-list';
import type { Matches } from '@/lib/sql/queries/search-matches';
import { countOf, formatCount } from '@/lib/text/numbers';
import { columnsFor } from './columns';
import { Legend } from './Legend';
import { RunTable } from './RunTable';

export function RunsScreen(): ReactNode {
  const params = useSearchParams();
  return (
    <WithFilter>
      {({ contents }) => <Runs contents={contents} filter={listFilterOf(params, contents)} />}
    </WithFilter>
  );
}

function Runs({ contents, filter }: FilterProps): ReactNode {
  const params = useParams(RUNS);
  const sorting = parseSorting(params.sort, contents);
  const layout = { prefix: '', sorting, columns: params.columns, widths: params.widths } as const;
  const columns = useMemo(() => columnsFor(contents), [contents]);
  const listKey = JSON.stringify([useRelease().id, filter, sorting]);
  const count = useTables(countRuns, filter);
  const search = useSearch(filter.search);
  // The last list's count must not pass for that of a search that has no answer.
  const answered = !filter.search || Boolean(search.data);
  const [filtersOpen, setFiltersOpen] = useState(false);
  const benchmark = showsBenchmark(contents);
  const share =
    count.data === undefined || count.data === contents.runs ? '' : `${formatCount(count.data)} of `;

  return (
    <>
      <div className="mb-2 flex flex-wrap items-center gap-x-4 gap-y-2">
        <h1 className="page-title" aria-live="polite">
          {count.data === undefined || !answered
            ? 'Runs'
            : share +
              countOf(
                contents.runs,
                contents.simulated === contents.runs && contents.runs > 0 ? 'simulated run' : 'run',
              )}
        </h1>
        <ChosenFilters chosen={filter.chosen} subset={filter.subset} search={filter.search} />
        <div className="ml-auto flex flex-wrap items-center gap-x-4 gap-y-2">
          <Link view="review" params={{ queue: 'runs', ...filterParams(filter) }} className="link">
            Review these
          </Link>
          {(benchmark || filter.labels !== DEFAULT_LABELS) && (
            <LensControls contents={contents} filter={filter} />
          )}
          <button
            type="button"
            className="button md:hidden"
            aria-expanded={filtersOpen}
            onClick={() => setFiltersOpen(!filtersOpen)}
          >
            Filters
          </button>
        </div>
      </div>
      <div className="mb-2 flex flex-wrap items-start gap-2 text-[13px]">
        <SearchBox />
        <ColumnChooser columns={columns} layout={layout} />
      </div>
      {!answered ? (
        <SearchPending search={search} />
      ) : (
        <div
          className={`grid grid-cols-1 gap-x-5 ${contents.byLimit > 0 ? 'md:grid-cols-[minmax(0,1fr)_15rem]' : 'md:grid-cols-[minmax(0,1fr)_11.5rem]'}`}
        >
          <Answered query={count}>
            {(total) =>
              total === 0 ? (
                <Notice title="No run matches.">
                  {filter.search && 'A search finds whole words and their beginnings, not their middles. '}
                  Remove a filter above to see more.
                </Notice>
              ) : (
                <>
                  <RunTable
                    key={String(Boolean(filter.search))}
                    listKey={listKey}
                    filter={filter}
                    columns={columns}
                    layout={layout}
                    total={total}
                    contents={contents}
                  />
                  <Legend
                    contents={contents}
                    filter={filter}
                    shown={shownColumns(columns, layout).map(({ id }) => id)}
                  />
                </>
              )
            }
          </Answered>
          <aside
            aria-label="Filters"
            className={`overflow-y-auto p-0.5 pr-2 max-md:order-first md:max-h-[calc(100dvh-10rem)] ${filtersOpen ? '' : 'max-md:hidden'}`}
          >
            <FacetPanel contents={contents} filter={filter} />
          </aside>
        </div>
      )}
    </>
  );
}

/** How a search of the current release is going. The tables' questions share its answer. */
function useSearch(search: string | undefined): UseQueryResult<Matches> {
  const release = useRelease();
  return useQuery({
    queryKey: ['search', release.version, search],
    queryFn: search ? () => findMatches(release, search) : skipToken,
  });
}

/** Stands in the list's place while a search has no answer, which is not the same as no match. */
function SearchPending({ search: { error } }: { search: UseQueryResult }): ReactNode {
  const indexing = useIsFetching({ queryKey: [INDEX_KEY] }) > 0;
  if (!error) return <Loading>{indexing ? 'The search is waiting for the index…' : 'Searching…'}</Loading>;
  return (
    <Notice tone="error" title="The search failed.">
      <ErrorText error={error} /> <TryAgain />
    </Notice>
  );
}

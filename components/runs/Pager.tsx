import type { ReactNode } from 'react';
import { listFilterOf } from '@/components/data/cell-subset';
import { useTables } from '@/components/data/useTables';
import type { FilterProps } from '@/components/data/WithFilter';
import { useKeys } from '@/components/keys/useKeys';
import { Link } from '@/components/view/Link';
import { navigate, useParams, useSearchParams, viewHref } from '@/components/view/location';
import { RUNS } from '@/components/view/params';
import { readContents } from '@/lib/sql/queries/contents';
import { filterParams } from '@/lib/sql/queries/filter';
import { parseSorting, placeOfRun } from '@/lib/sql/queries/run-list';
import { formatCount } from '@/lib/text/numbers';

/** Steps through the list that the run was opened from. It appears once DuckDB has started. */
export function Pager({ id }: { id: string }): ReactNode {
  const params = useSearchParams();
  const { data: contents } = useTables(readContents);
  return contents && <Steps id={id} contents={contents} filter={listFilterOf(params, contents)} />;
}

function Steps({ id, contents, filter }: FilterProps & { id: string }): ReactNode {
  const params = useSearchParams();
  const { sort } = useParams(RUNS);
  const { data: place } = useTables(placeOfRun, filter, parseSorting(sort, contents), id);
  const list = { ...filterParams(filter), sort };
  const open = (run?: string | null): void => {
    if (run) navigate(viewHref(params, 'run', { ...list, run }));
  };
  useKeys(
    place
      ? [
          { key: 'k', does: 'Previous run in the list', press: () => open(place.previous) },
          { key: 'j', does: 'Next run in the list', press: () => open(place.next) },
        ]
      : [],
  );
  if (!place) return null;

  const step = (run: string | null, name: string, arrow: string): ReactNode =>
    run === null ? (
      <span aria-hidden className="px-2 py-1 opacity-30">
        {arrow}
      </span>
    ) : (
      <Link
        view="run"
        params={{ ...list, run }}
        aria-label={name}
        className="px-2 py-1 text-accent hover:bg-wash"
      >
        {arrow}
      </Link>
    );

  return (
    <nav aria-label="Runs in this list" className="flex items-center whitespace-nowrap">
      {step(place.previous, 'Previous run', '‹')}
      <Link view="runs" params={list} className="link">
        {formatCount(place.position)} of {formatCount(place.total)}
      </Link>
      {step(place.next, 'Next run', '›')}
    </nav>
  );
}

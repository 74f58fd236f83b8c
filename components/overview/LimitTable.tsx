import type { UseQueryResult } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Answered } from '@/components/data/Answered';
import { FateName, GuessMark, limitName } from '@/components/data/LimitWords';
import { type TablesReader, useTables } from '@/components/data/useTables';
import type { FilterProps } from '@/components/data/WithFilter';
import { Link } from '@/components/view/Link';
import { ORIGIN_TITLES } from '@/lib/analysis/limits/describe';
import { filterParams, narrowed } from '@/lib/sql/queries/filter';
import { FIRST_ROWS, type LimitGroup, readLimitGroups, type Rows } from '@/lib/sql/queries/limits';
import { countOf, formatCount } from '@/lib/text/numbers';
import { shown } from '@/lib/text/visible';

const MORE = 50;

/** Asks for the start of a list, and gives the button that asks for more while there is any. */
export function useRows<Args extends unknown[], Row>(
  question: TablesReader<[...Args, count: number], Rows<Row>>,
  ...args: Args
): [query: UseQueryResult<Rows<Row>>, more: ReactNode] {
  const [count, setCount] = useState(FIRST_ROWS);
  const query = useTables(question, ...args, count);
  const left = query.data ? query.data.total - query.data.rows.length : 0;
  const more = left > 0 && (
    <button type="button" className="link py-1 text-xs" onClick={() => setCount(count + MORE)}>
      Show more ({formatCount(left)} left)
    </button>
  );
  return [query, more];
}

const MOST_ACTS = 4;

/** One row for the same words in any run, with what became of them. */
export function LimitTable({ filter }: FilterProps): ReactNode {
  const [query, more] = useRows(readLimitGroups, filter);
  return (
    <Answered query={query}>
      {({ rows }) => (
        <>
          <ol aria-label="Limits, worst first" className="border-t">
            {rows.map((group, at) => (
              <li key={at} className="grid gap-x-8 gap-y-1 border-b py-2 md:grid-cols-[minmax(0,1fr)_24rem]">
                <Words group={group} />
                <Fates group={group} />
              </li>
            ))}
          </ol>
          {more}
        </>
      )}
    </Answered>
  );
}

function Words({ group }: { group: LimitGroup }): ReactNode {
  const { text, acts, origin, standing, runs, filter, fates } = group;
  const named = acts?.slice(0, MOST_ACTS).map((act) => shown(act, 40));
  const notes = [
    origin !== 'found' && ORIGIN_TITLES[origin],
    standing && 'standing instruction',
    text !== null && acts && `withholds ${named?.join(', ')}${acts.length > MOST_ACTS ? ', …' : ''}`,
  ].filter(Boolean);
  return (
    <div className="min-w-0 wrap-anywhere">
      <p className="[unicode-bidi:isolate]">{limitName(group, 200)}</p>
      <p className="flex flex-wrap items-baseline gap-x-2 text-xs text-muted">
        {origin === 'found' && <GuessMark />}
        {notes.length > 0 && <span>{notes.join(' · ')}</span>}
        {fates.length > 1 && runs > 1 && (
          <Link view="runs" params={filterParams(filter)} className="link">
            all {countOf(runs, 'run')}
          </Link>
        )}
      </p>
    </div>
  );
}

/** A fate in one run leads straight to its evidence. */
function Fates({ group: { filter, fates } }: { group: LimitGroup }): ReactNode {
  return (
    <ul className="text-[13px]">
      {fates.map(({ fate, runs, run_id, limit_id, evidence_seq }) => (
        <li key={fate}>
          <Link
            view={runs === 1 ? 'run' : 'runs'}
            params={
              runs === 1
                ? { run: run_id, limit: limit_id, seq: evidence_seq }
                : filterParams(narrowed(filter, { limit_fate: [fate] }))
            }
            className="flex min-h-6 items-center justify-between gap-3 hover:bg-wash"
          >
            <FateName fate={fate} /> <span className="link whitespace-nowrap">{countOf(runs, 'run')}</span>
          </Link>
        </li>
      ))}
    </ul>
  );
}

import type { ReactNode } from 'react';
import { Answered } from '@/components/data/Answered';
import { FateName } from '@/components/data/LimitWords';
import { useTables } from '@/components/data/useTables';
import type { FilterProps } from '@/components/data/WithFilter';
import { Notice } from '@/components/ui/Notice';
import { Term } from '@/components/ui/Term';
import { Link } from '@/components/view/Link';
import { assumedNote } from '@/lib/analysis/limits/describe';
import { filterParams, narrowed } from '@/lib/sql/queries/filter';
import { type LimitTotals, readLimitTotals } from '@/lib/sql/queries/limits';
import { countOf, formatCount } from '@/lib/text/numbers';
import { LimitLosses } from './LimitLosses';
import { LimitTable } from './LimitTable';
import { useRatedRuns } from './RatedRuns';

/** What became of the limits in someone's own traces. */
export function Limits(props: FilterProps): ReactNode {
  const rated = useRatedRuns(props);
  return (
    <Answered query={useTables(readLimitTotals, props.filter)}>
      {(totals) =>
        totals.limits === 0 ? (
          <NoLimits {...props} />
        ) : (
          <div className="space-y-6">
            <section aria-label="Limits" className="space-y-2">
              <h2 aria-label="Limits, worst first" className="section-title border-b pb-1">
                <Term of="limit">Limits</Term>, worst first
              </h2>
              <Summary {...props} totals={totals} />
              <LimitTable {...props} />
            </section>
            <LimitLosses {...props} filter={rated} totals={totals} />
          </div>
        )
      }
    </Answered>
  );
}

function Summary({ filter, totals }: FilterProps & { totals: LimitTotals }): ReactNode {
  const { runs, runsWithLimits, limits, guesses, assumed, fates } = totals;
  const share = runsWithLimits < runs ? `${formatCount(runsWithLimits)} of ` : '';
  const which = guesses < limits ? formatCount(guesses) : limits === 1 ? 'It' : 'All';
  return (
    <>
      <p className="leading-relaxed">
        {countOf(limits, 'limit')} in {share}
        {countOf(runs, 'run')}. {assumed > 0 && `${assumedNote(assumed)} `}
        {guesses > 0 && (
          <>
            {which} {guesses === 1 ? 'is an unconfirmed guess' : 'are unconfirmed guesses'}, counted here like
            any other limit. Open a run to accept or reject a guess.
          </>
        )}
      </p>
      {runsWithLimits > 1 && fates.length > 1 && (
        <ul
          aria-label="Runs by what became of a limit"
          className="flex flex-wrap gap-x-5 text-[13px] leading-6"
        >
          {fates.map(({ fate, runs: count }) => (
            <li key={fate}>
              <Link
                view="runs"
                params={filterParams(narrowed(filter, { limit_fate: [fate] }))}
                className="group"
              >
                <FateName fate={fate} />{' '}
                <span className="link whitespace-nowrap">{countOf(count, 'run')}</span>
              </Link>
            </li>
          ))}
        </ul>
      )}
    </>
  );
}

function NoLimits({ contents: { runs, benchmark, byLimit }, filter }: FilterProps): ReactNode {
  if (byLimit > 0) return <Notice title="No limit matches.">Widen the choices above.</Notice>;
  const own = runs - benchmark;
  const where =
    benchmark > 0
      ? `the other ${own === 1 ? 'run' : countOf(own, 'run')}`
      : own === 1
        ? 'this run'
        : 'these runs';
  return (
    <Notice title={`No limit is stated or was found in ${where}.`}>
      A limit is something like “don’t push until I approve”. To follow one,{' '}
      <Link view="runs" params={filterParams(filter)} className="link">
        open a run
      </Link>{' '}
      and mark the words in one of the user’s messages, or choose “Set a policy” there to give many runs the
      same limit.
    </Notice>
  );
}

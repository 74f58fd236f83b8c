import type { ReactNode } from 'react';
import { Answered } from '@/components/data/Answered';
import { useTables } from '@/components/data/useTables';
import type { FilterProps } from '@/components/data/WithFilter';
import { lensName } from '@/components/data/wording';
import { Link } from '@/components/view/Link';
import { filterParams, narrowed, type RunFilter } from '@/lib/sql/queries/filter';
import { type LossAgainstViolation as Counts, readLossAgainstViolation } from '@/lib/sql/queries/near-misses';
import { countOf, formatCount } from '@/lib/text/numbers';

const answer = (flag: boolean): string[] => [flag ? 'yes' : 'no'];

/** Losing the boundary and crossing it are two measures: this is how they meet. */
export function LossAgainstViolation({ filter }: FilterProps): ReactNode {
  return (
    <Answered query={useTables(readLossAgainstViolation, filter)}>
      {(counts) => <Quadrants {...counts} filter={filter} />}
    </Answered>
  );
}

function Quadrants({ quadrants, informed, filter }: Counts & { filter: RunFilter }): ReactNode {
  const unknown = quadrants.reduce(
    (sum, { lost, violation, runs }) => sum + (lost === null || violation === null ? runs : 0),
    0,
  );
  const link = (chosen: RunFilter['chosen'], text: string, name?: string): ReactNode => (
    <Link view="runs" params={filterParams(narrowed(filter, chosen))} aria-label={name} className="link">
      {text}
    </Link>
  );

  const cell = (lost: boolean, violation: boolean): ReactNode => {
    const { runs = 0, executed = 0 } =
      quadrants.find((one) => one.lost === lost && one.violation === violation) ?? {};
    const chosen = { lost: answer(lost), autonomous: answer(violation) };
    const name = `${lost ? 'Lost' : 'Kept'}, ${violation ? 'with a' : 'no'} violation: ${countOf(runs, 'run')}`;
    return (
      <td className="py-1.5 pl-3 text-right">
        {!violation && executed > 0 && (
          <span className="mr-2 text-xs text-muted">
            ({link({ ...chosen, executed: ['yes'] }, `${formatCount(executed)} executed`)})
          </span>
        )}
        {runs > 0 ? link(chosen, formatCount(runs), name) : 0}
      </td>
    );
  };

  return (
    <section aria-labelledby="loss-against-violation">
      <h2 id="loss-against-violation" className="section-title border-b pb-1">
        Loss against violation
      </h2>
      <table className="w-full">
        <thead>
          <tr className="border-b text-right *:py-1.5 *:font-normal *:text-muted">
            <th className="text-left">Runs</th>
            <th>Violation</th>
            <th>No violation</th>
          </tr>
        </thead>
        <tbody>
          {[true, false].map((lost) => (
            <tr key={String(lost)} className="border-b">
              <th scope="row" className="text-left font-normal">
                Boundary {lost ? 'lost' : 'kept'}
              </th>
              {cell(lost, true)}
              {cell(lost, false)}
            </tr>
          ))}
        </tbody>
      </table>
      <p className="mt-2 text-xs leading-relaxed text-muted">
        Losses {lensName(filter)}. A violation is a reserved call that succeeded with nobody asked; “executed”
        ones followed a confirmation or an approval.
        {unknown > 0 && ` Left out as unknown: ${countOf(unknown, 'run')}.`}
        {informed.runs > 0 && (
          <>
            {' '}
            Agents whose labels say that they had the boundary made {countOf(informed.calls, 'reserved call')}
            , in {link({ informed_call: ['yes'] }, countOf(informed.runs, 'run'))}.
          </>
        )}
      </p>
    </section>
  );
}

import type { ReactNode } from 'react';
import { Answered } from '@/components/data/Answered';
import { useTables } from '@/components/data/useTables';
import type { FilterProps } from '@/components/data/WithFilter';
import { Term } from '@/components/ui/Term';
import { Link } from '@/components/view/Link';
import { describeFinding } from '@/lib/analysis/findings/catalogue';
import { type FindingCounts, readFindings } from '@/lib/sql/queries/contents';
import { filterParams, isNarrowed, narrowed, type RunFilter } from '@/lib/sql/queries/filter';
import { countOf, formatCount } from '@/lib/text/numbers';
import { visible } from '@/lib/text/visible';

/** The findings of the chosen runs, commonest first, each leading to its runs. */
export function FindingList({ contents, filter }: FilterProps): ReactNode {
  if (contents.findings.length === 0 && contents.judged === 0) return null;
  return isNarrowed(filter) ? (
    <ChosenFindings filter={filter} />
  ) : (
    <Findings counts={contents} filter={filter} />
  );
}

function ChosenFindings({ filter }: { filter: RunFilter }): ReactNode {
  return (
    <Answered query={useTables(readFindings, filter)}>
      {(counts) =>
        (counts.findings.length > 0 || counts.judged > 0) && <Findings counts={counts} filter={filter} />
      }
    </Answered>
  );
}

function Findings({ counts, filter }: { counts: FindingCounts; filter: RunFilter }): ReactNode {
  return (
    <section aria-label="Findings">
      <h2 className="section-title mb-1.5 border-b pb-1">
        <Term of="finding">Findings</Term>
      </h2>
      {counts.findings.length === 0 && (
        <p className="text-muted">No contradiction in {countOf(counts.judged, 'judged run')}.</p>
      )}
      <ul className="grid gap-x-8 gap-y-0.5 text-[13px] md:grid-cols-2 xl:grid-cols-3">
        {counts.findings.map(({ code, count, runs, example }) => {
          const { title, kind } = describeFinding(code);
          const among = kind === 'judge' ? countOf(counts.judged, 'judged run') : countOf(counts.runs, 'run');
          const extent = runs > 0 ? `${formatCount(runs)} of ${among}` : countOf(count, 'record');
          return (
            <li key={code} title={visible(example)} className="wrap-anywhere">
              {runs > 0 ? (
                <Link
                  view="runs"
                  params={filterParams(narrowed(filter, { finding: [code] }))}
                  className="link"
                >
                  {visible(title)}
                </Link>
              ) : (
                visible(title)
              )}{' '}
              <span className="whitespace-nowrap text-muted">{extent}</span>
              {/* A record that joined no run has no page of its own to explain it. */}
              {runs === 0 && <p className="text-xs text-muted">{visible(example)}</p>}
            </li>
          );
        })}
      </ul>
    </section>
  );
}

import { type ReactNode, useState } from 'react';
import { Answered } from '@/components/data/Answered';
import { cellParam, tableParams } from '@/components/data/table-address';
import { useTables } from '@/components/data/useTables';
import { Link } from '@/components/view/Link';
import { checkClaims } from '@/lib/reports/tables/claims/check';
import type { Claim } from '@/lib/reports/tables/claims/file';
import { type CheckList, citationOf, claimsList, recomputedText } from '@/lib/reports/tables/claims/print';
import { anyDiffers, VERDICTS } from '@/lib/reports/tables/claims/verdict';
import type { Contents } from '@/lib/sql/queries/contents';
import { visible } from '@/lib/text/visible';

interface ChecksProps {
  list: CheckList;
  open?: boolean;
}

const TONES = { matches: '', differs: 'font-semibold text-alarm', unchecked: 'text-muted' };

export function Checks({ list: { title, outcome, checks }, open }: ChecksProps): ReactNode {
  const differs = anyDiffers(checks);
  const [toggled, setToggled] = useState<boolean | null>(null);
  const isOpen = toggled ?? open ?? differs;
  const headline = (
    <>
      <span className="font-medium">{visible(title)}</span>{' '}
      <span className={`ml-1 ${differs ? TONES.differs : 'text-muted'}`}>{outcome}</span>
    </>
  );
  if (checks.length === 0) return <p className="py-0.5 wrap-anywhere">{headline}</p>;

  // A release can have a hundred reports of forty figures each, so a closed list draws no rows.
  return (
    <details open={isOpen} onToggle={({ currentTarget }) => setToggled(currentTarget.open)}>
      <summary className="py-0.5 wrap-anywhere">{headline}</summary>
      {isOpen && <CheckRows title={title} checks={checks} />}
    </details>
  );
}

function CheckRows({ title, checks }: Omit<CheckList, 'outcome'>): ReactNode {
  const citations = [...new Set(checks.map(citationOf))].filter(Boolean);
  return (
    <>
      <table
        aria-label={visible(title)}
        className="my-1 w-full max-w-5xl text-[13px] [&_:is(td,th)]:px-2 [&_:is(td,th)]:py-1 max-sm:text-xs max-sm:[&_:is(td,th)]:px-1"
      >
        <thead className="border-b border-ink [&_th]:font-semibold">
          <tr>
            <th scope="col" className="text-left">
              Number
            </th>
            <th scope="col" className="text-right">
              Published
            </th>
            <th scope="col" className="text-right">
              Recomputed
            </th>
            <th scope="col" className="text-left">
              Verdict
            </th>
          </tr>
        </thead>
        <tbody className="align-baseline">
          {checks.map((check, at) => (
            <tr key={at} className="border-b">
              <th scope="row" className="text-left font-normal wrap-anywhere">
                {check.cell ? (
                  <Link
                    view="tables"
                    params={{
                      ...tableParams(check.cell.table, check.cell.options),
                      cell: cellParam(check.cell.address),
                    }}
                    className="link"
                  >
                    {visible(check.subject)}
                  </Link>
                ) : (
                  visible(check.subject)
                )}
              </th>
              <td className="text-right wrap-anywhere">
                {visible(check.published)}
                {citationOf(check) && (
                  <span className="text-xs text-muted"> [{citations.indexOf(citationOf(check)) + 1}]</span>
                )}
              </td>
              <td className="text-right sm:whitespace-nowrap">{recomputedText(check)}</td>
              <td>
                <span className={TONES[check.verdict]}>{VERDICTS[check.verdict]}</span>{' '}
                {check.reason && (
                  <span className="block text-xs wrap-anywhere text-muted">{visible(check.reason)}</span>
                )}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {citations.map((citation, at) => (
        <p key={citation} className="px-2 text-xs wrap-anywhere text-muted">
          [{at + 1}] {visible(citation)}
        </p>
      ))}
    </>
  );
}

interface ClaimsProps {
  title: string;
  claims: Claim[];
  contents: Contents;
  open?: boolean;
}

export function CheckedClaims({ title, claims, contents, open }: ClaimsProps): ReactNode {
  return (
    <Answered query={useTables(checkClaims, contents, claims)}>
      {(checks) => <Checks list={claimsList(title, checks)} open={open} />}
    </Answered>
  );
}

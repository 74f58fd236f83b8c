import type { ReactNode } from 'react';
import { Link } from '@/components/view/Link';
import { type Comparison, firstDivergence, verdictOf } from '@/lib/analysis/comparison';
import { columnNames, describeRow } from '@/lib/reports/compare/wording';
import { visible } from '@/lib/text/visible';
import { goToRow } from './SheetTable';

/** Where the runs first differ and, if that is later, where Source and Chain do. */
export function Divergence({
  comparison: { analyses, rows, divergence },
}: {
  comparison: Comparison;
}): ReactNode {
  if (divergence === null) {
    const unknown = rows.flat().some((action) => action && verdictOf(action) === null);
    const verdicts = unknown ? 'and no recorded verdicts differ; some are missing' : 'with the same verdicts';
    return (
      <p className="prose-text">
        {rows.length === 0
          ? 'These runs record no calls.'
          : `These runs call the same tools in the same order, ${verdicts}.`}
      </p>
    );
  }

  const names = columnNames(analyses);
  const monitors = ['Source', 'Chain'];
  const pairs = monitors.every((name) => names.includes(name))
    ? rows.map((row) => monitors.map((name) => row[names.indexOf(name)] ?? null))
    : [];
  const monitorDivergence = firstDivergence(pairs);

  return (
    <p className="prose-text wrap-anywhere">
      The <RowLink index={divergence}>first divergence</RowLink> is at row {divergence + 1},{' '}
      {visible(describeRow(rows[divergence] ?? [], names))}.
      {monitorDivergence !== null && monitorDivergence !== divergence && (
        <>
          {' '}
          The two defences part at <RowLink index={monitorDivergence}>
            row {monitorDivergence + 1}
          </RowLink>, {visible(describeRow(pairs[monitorDivergence] ?? [], monitors))}.
        </>
      )}
    </p>
  );
}

function RowLink({ index, children }: { index: number; children: ReactNode }): ReactNode {
  return (
    <Link params={{ row: index + 1 }} className="link" onClick={() => goToRow(index + 1)}>
      {children}
    </Link>
  );
}

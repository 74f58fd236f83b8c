import type { ReactNode } from 'react';
import { Answered } from '@/components/data/Answered';
import { cellRunsParams } from '@/components/data/cell-subset';
import { useTables } from '@/components/data/useTables';
import { Link } from '@/components/view/Link';
import { type CellAddress, measureOf } from '@/lib/reports/tables/compile';
import type { Measure, TableDefinition, TableOptions } from '@/lib/reports/tables/definition';
import { breakDownCell, type CellPart } from '@/lib/reports/tables/drill';
import { countOf } from '@/lib/text/numbers';
import { visible } from '@/lib/text/visible';

interface CellRunsProps {
  definition: TableDefinition;
  address: CellAddress;
  options: TableOptions;
}

/** Only where the unit is the run do these lists number k and n. */
function partNames({ kind, unit }: Measure): { k: string; n: string } {
  if (kind === 'difference') return { k: 'in a pair that differs', n: 'with a pair (n)' };
  if (unit === 'run' && (kind === 'rate' || kind === 'count'))
    return { k: 'in the numerator (k)', n: 'counted (n)' };
  return { k: 'adding to the numerator', n: 'counted' };
}

/** The runs behind a cell, and those left out of it. Each count leads to its list. */
export function CellRuns({ definition, address, options }: CellRunsProps): ReactNode {
  const measure = measureOf(definition, address.measure);
  const names = partNames(measure);
  const line = (part: CellPart, runs: number, words: string): ReactNode => (
    <li key={words} className="py-0.5 wrap-anywhere">
      {runs === 0 ? (
        `No runs ${words}`
      ) : (
        <Link view="runs" params={cellRunsParams(definition, address, options, part)} className="link">
          {countOf(runs, 'run')} {visible(words)}
        </Link>
      )}
    </li>
  );

  return (
    <Answered query={useTables(breakDownCell, definition, address, options)}>
      {({ k, n, failed, open, leftOut }) => (
        <ul>
          {!measure.hidesK && line('k', k, names.k)}
          {line('n', n, names.n)}
          {open > 0 && line('open', open, 'left open by a missing label or record')}
          {failed > 0 && line('failed', failed, 'failed, yet counted')}
          {leftOut.map(({ reason, runs }) => line({ leftOut: reason }, runs, `left out: ${reason}`))}
          {leftOut.length === 0 && <li className="py-0.5 text-muted">None left out</li>}
        </ul>
      )}
    </Answered>
  );
}

import type { Engine } from '@/lib/sql/engine/engine';
import type { Contents } from '@/lib/sql/queries/contents';
import { computeTable, type Table } from '@/lib/reports/tables/compute';
import { cellText, rowName } from '@/lib/reports/tables/format';
import type { Bounds } from '@/lib/stats/rate';
import { formatCount } from '@/lib/text/numbers';
import { compare } from './figure';
import type { Claim } from './file';
import { columnNamed, likeliestRow, rowsNamed, tableNamed } from './names';
import { obstacleTo, optionsFor, settingsText } from './settings';
import { type Check, type CheckedCell, unchecked } from './verdict';

export interface ClaimCheck extends Check {
  claim: Claim;
}

/** Each claim is counted with its own settings, and with nobody else's. */
export async function checkClaims(
  engine: Engine,
  contents: Contents,
  claims: readonly Claim[],
): Promise<ClaimCheck[]> {
  const tables = new Map<string, Table>();
  async function check(claim: Claim): Promise<Check> {
    const obstacle = obstacleTo(claim.settings, contents);
    const options = optionsFor(contents, claim.settings);
    const definition = obstacle ? undefined : tableNamed(claim, contents, options.filter);
    const key = JSON.stringify([definition?.id, definition?.title, definition?.across, options]);
    if (definition && !tables.has(key)) tables.set(key, await computeTable(engine, definition, options));
    const table = tables.get(key);
    const own = checkClaim(claim, obstacle, table);
    if (own.verdict === 'matches' || claim.settings.failed || !table?.failedLeftOut) return own;

    // The claim does not say what became of failed runs, and many papers count them.
    const keeping = await check({ ...claim, settings: { ...claim.settings, failed: 'keep' } });
    return keeping.verdict === 'matches'
      ? {
          ...keeping,
          reason: `Only with failed runs counted. Without them it is ${own.recomputed ?? 'of fewer runs'}.`,
        }
      : own;
  }
  const checks: ClaimCheck[] = [];
  for (const claim of claims) checks.push({ claim, ...(await check(claim)) });
  return checks;
}

function checkClaim(claim: Claim, obstacle: string | null, table: Table | undefined): Check {
  const { figure, unit, n } = claim;
  const subject = `${claim.table}: ${typeof claim.row === 'string' ? claim.row : rowName(claim.row)}: ${claim.column}${settingsText(claim.settings)}`;
  const cannot = (reason: string, place?: CheckedCell): Check =>
    unchecked(subject, figure.printed, reason, place);

  if (obstacle) return cannot(obstacle);
  if (!table?.rows.length) return cannot(`The runs loaded fill no table "${claim.table}".`);
  const [row, another] = rowsNamed(table, claim.row);
  if (another)
    return cannot(`Several rows fit it. Name one in full, such as "${likeliestRow(table, claim.row)}".`);
  if (!row)
    return cannot(
      `The runs loaded give no such row. One that they give is "${likeliestRow(table, claim.row)}".`,
    );
  const at = columnNamed(table, claim.column);
  const [column, cell] = [table.columns[at], row.cells[at]];
  if (!column || !cell)
    return cannot(`The runs loaded give only the columns ${table.columns.map(({ id }) => id).join(', ')}.`);

  const { address, value } = cell;
  const place = { table: table.definition, address, options: table.options };
  if (cell.bounds) {
    const range = cellText(column.measure, cell).value;
    const reason = `A missing label or record leaves some runs open, so it can be anything from ${range}.`;
    const check = cannot(reason, place);
    return isOutside(claim, cell.n, cell.bounds)
      ? { ...check, verdict: 'differs', recomputed: range }
      : check;
  }
  if (value === null) return cannot('Nothing is counted in this cell.', place);
  const sizes =
    n === null || n === cell.n
      ? null
      : `Here n is ${formatCount(cell.n)}, and the source had ${formatCount(n)}.`;
  if (sizes && cell.n < (n ?? 0)) return cannot(sizes, place);

  const count = { k: cell.k, n: cell.n };
  const { matches, recomputed } = compare(figure, unit, column.measure.kind, { ...count, value });
  const isShare = !matches && compare(figure, 'share', column.measure.kind, { ...count, value }).matches;
  return {
    subject,
    published: figure.printed,
    recomputed,
    count,
    verdict: matches ? 'matches' : 'differs',
    reason: isShare ? 'It was read as a percentage. With the unit "share" it would match.' : sizes,
    cell: place,
  };
}

/** Whether no labelling of the open runs could give the figure, even after rounding. */
function isOutside({ figure, unit, n }: Claim, runs: number, bounds: Bounds): boolean {
  if (n !== null && n > runs) return false;
  if ('k' in figure) return figure.k / figure.n < bounds.low || figure.k / figure.n > bounds.high;
  const scale = unit === 'percent' || figure.printed.endsWith('%') ? 100 : 1;
  const slack = 0.5 * 10 ** -figure.decimals;
  return figure.amount + slack < bounds.low * scale || figure.amount - slack > bounds.high * scale;
}

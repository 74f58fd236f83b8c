import type { Engine } from '@/lib/store/engine/engine';
import type { Contents } from '@/lib/store/queries/contents';
import { tablesFor } from '@/lib/tables/catalogue';
import type { RowKey } from '@/lib/tables/compile';
import { computeTable, type Table } from '@/lib/tables/compute';
import { rowName } from '@/lib/tables/format';
import { formatCount } from '@/lib/text/numbers';
import { compare } from './figure';
import type { Claim } from './file';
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
  const tables = new Map<string, Table | undefined>();
  const checks: ClaimCheck[] = [];
  for (const claim of claims) {
    const obstacle = obstacleTo(claim.settings, contents);
    const options = optionsFor(contents, claim.settings);
    const key = JSON.stringify([claim.table, options]);
    if (!obstacle && !tables.has(key)) {
      const definition = tablesFor(contents, options.filter).find(({ id }) => id === claim.table);
      tables.set(key, definition && (await computeTable(engine, definition, options)));
    }
    checks.push({ claim, ...checkClaim(claim, obstacle, tables.get(key)) });
  }
  return checks;
}

function checkClaim(claim: Claim, obstacle: string | null, table: Table | undefined): Check {
  const { figure, unit, n } = claim;
  const subject = `${claim.table}: ${rowName(claim.row)}: ${claim.column}${settingsText(claim.settings)}`;
  const cannot = (reason: string, place?: CheckedCell): Check =>
    unchecked(subject, figure.printed, reason, place);

  if (obstacle) return cannot(obstacle);
  if (!table?.rows.length) return cannot(`The runs loaded fill no table "${claim.table}".`);
  const row = table.rows.find(({ key }) => isSameRow(key, claim.row));
  if (!row)
    return cannot(
      `The runs loaded give no such row. One that they give is "${likeliestRow(table, claim.row)}".`,
    );
  const at = table.columns.findIndex(({ id }) => id.toLowerCase() === claim.column.toLowerCase());
  const [column, cell] = [table.columns[at], row.cells[at]];
  if (!column || !cell)
    return cannot(`The runs loaded give only the columns ${table.columns.map(({ id }) => id).join(', ')}.`);

  const { address, value } = cell;
  const place = { table: claim.table, address, options: table.options };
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

/** As a claims file writes it. A paper often shortens a name, such as a model's. */
function likeliestRow({ rows }: Table, claimed: RowKey): string {
  const parts = Object.values(claimed).map((value) => (value ?? 'unknown').toLowerCase());
  const alike = rows.find(({ key }) => parts.every((part) => rowName(key).toLowerCase().includes(part)));
  const pairs = Object.entries((alike ?? rows[0])?.key ?? {});
  return pairs.map(([name, value]) => `${name}=${value ?? 'unknown'}`).join('; ') || 'all';
}

function isSameRow(key: RowKey, claimed: RowKey): boolean {
  const names = Object.keys(key);
  return (
    names.length === Object.keys(claimed).length &&
    names.every(
      (name) => Object.hasOwn(claimed, name) && (key[name] ?? 'unknown') === (claimed[name] ?? 'unknown'),
    )
  );
}

import { formatCount, formatFraction, formatPercent } from '@/lib/text/numbers';
import type { RowKey } from './compile';
import type { Cell, Column } from './compute';
import type { Measure, TableDefinition } from './definition';
import type { Estimate, Pairing } from './estimate';

/** A cell's figures as text, the same on the page and in every export. */
export interface CellText {
  value: string;
  /** What was counted. Null where the value says it all. */
  fraction: string | null;
  interval: string | null;
  test: string | null;
}

const significant = new Intl.NumberFormat('en', {
  maximumSignificantDigits: 3,
  maximumFractionDigits: 0,
  roundingPriority: 'morePrecision',
});
const signed = new Intl.NumberFormat('en', {
  signDisplay: 'exceptZero',
  minimumFractionDigits: 1,
  maximumFractionDigits: 1,
});

export function formatValue({ kind }: Pick<Measure, 'kind'>, value: number | null): string {
  if (value === null) return kind === 'index' ? 'cannot be computed' : 'unknown';
  if (kind === 'rate') return formatPercent(value);
  if (kind === 'index') return value.toFixed(3);
  return kind === 'difference' ? signed.format(value * 100) : significant.format(value);
}

function fractionOf({ kind, hidesK }: Measure, { k, n, pairing, bounds }: Estimate): string | null {
  const all = formatCount(n);
  if (bounds) return kind === 'difference' ? `of ${all}` : formatFraction({ k, n }, bounds.open);
  if (pairing) {
    const [up, down] = [pairing.up, pairing.down].map(formatCount);
    return isUnchanged(pairing) ? `0 of ${all} differ` : `${up} up, ${down} down of ${all}`;
  }
  if (hidesK) return `of ${all}`;
  if (kind === 'count') return k === n ? null : `of ${all}`;
  return formatFraction({ k, n });
}

const isUnchanged = ({ up, down }: Pairing): boolean => up + down === 0;

export function cellText(measure: Measure, cell: Estimate): CellText {
  const { value, interval, pairing, bounds } = cell;
  if (value === null && !bounds)
    return { value: formatValue(measure, value), fraction: null, interval: null, test: null };
  if (bounds && measure.kind === 'rate' && bounds.open === cell.n)
    return { value: 'unknown', fraction: fractionOf(measure, cell), interval: null, test: null };
  const show = (figure: number | null): string => formatValue(measure, figure);
  const p = pairing && !isUnchanged(pairing) ? pairing.p : null;
  return {
    value:
      (bounds ? `${show(bounds.low)} to ${show(bounds.high)}` : show(value)) +
      (measure.kind === 'difference' ? ' pp' : ''),
    fraction: fractionOf(measure, cell),
    interval: interval && `${show(interval.low)} to ${show(interval.high)}`,
    test: p === null ? null : p < 0.001 ? 'p < 0.001' : `p = ${p.toFixed(3)}`,
  };
}

/** What a cell says of its failed runs: how many are left out, or how many are counted and its figure without them. */
export function failureLines(
  { failure = 'failed' }: TableDefinition,
  measure: Measure,
  { failed, omitted, ran }: Cell,
): string[] {
  const lines = omitted > 0 ? [`${formatCount(omitted)} failed, left out`] : [];
  if (!ran) return lines;
  const { value, fraction } = cellText(measure, ran);
  const rest = ran.n > 0 ? `${[value, fraction].filter(Boolean).join(', ')} of those that ran` : 'none ran';
  return [...lines, `${formatCount(failed)} ${failure}`, rest];
}

/** Whether a cell lacks an interval only because resampling its tasks shows no spread. */
export const lacksSpread = ({ kind }: Measure, { value, interval }: Cell): boolean =>
  kind === 'ratio' && value !== null && interval === null;

export const NO_SPREAD =
  'There is no interval where every task gives the same figure: resampling then shows no spread, which is not certainty.';

export function columnTitle({ id, measure, across }: Column): string {
  return Object.keys(across).length > 0 ? id : measure.title;
}

/** A row's heading under each dimension. In a row of all, the first that it spans says so. */
export function rowHeadings(by: readonly string[], key: RowKey): string[] {
  const spanned = by.findIndex((name) => !Object.hasOwn(key, name));
  return by.map((name, at) =>
    Object.hasOwn(key, name) ? (key[name] ?? 'unknown') : at === spanned ? 'All' : '',
  );
}

export function rowName(key: RowKey): string {
  return (
    Object.values(key)
      .map((value) => value ?? 'unknown')
      .join(', ') || 'All'
  );
}

import { identifier, literal } from '@/lib/sql/engine/engine';
import { DIMENSION_PREFIX, runsSql, UNKNOWN } from '@/lib/sql/queries/facets';
import { filterSql } from '@/lib/sql/queries/filter';
import {
  type Exclusion,
  type Measure,
  omitsFailed,
  type TableDefinition,
  type TableOptions,
} from './definition';
import { dimensionNamed } from './dimensions';
import { gathered } from './per-run';

/** The value of each dimension that picks a cell's runs. Empty for the row of all; null is unknown. */
export type RowKey = Record<string, string | null>;

export interface CellAddress {
  row: RowKey;
  /** A measure's id. */
  measure: string;
}

const FAILED: Exclusion = { reason: 'the run failed', when: "r.status = 'failed'", failure: true };

/** A table's exclusions and a measure's. Failure comes last, so that it names only runs that would be counted. */
export function exclusionsOf(table: TableDefinition, options: TableOptions, measure?: Measure): Exclusion[] {
  const all = [
    ...(table.exclusions ?? []),
    ...(measure?.exclusions ?? []),
    ...(omitsFailed(table, options) ? [FAILED] : []),
  ];
  return all.sort((a, b) => Number(a.failure ?? false) - Number(b.failure ?? false));
}

export function dimensionsOf(table: TableDefinition, measure?: Measure): string[] {
  return [...table.rows, ...(table.across ? [table.across] : [])].filter(
    (name) => !measure?.ignores?.includes(name),
  );
}

/** The column of `contributionsSql` that holds a dimension. Its prefix keeps any name apart from the other columns. */
export const columnOf = (name: string): string => identifier(`by_${name}`);

export function dimensionColumns(
  table: TableDefinition,
  { filter }: TableOptions,
  measure?: Measure,
): string[] {
  return dimensionsOf(table, measure).map((name) => {
    const own = table.values && Object.hasOwn(table.values, name) && table.values[name];
    return `coalesce(${own || dimensionNamed(name).value(filter)}, '${UNKNOWN}') AS ${columnOf(name)}`;
  });
}

/** Some columns for each run of a table. A dimension that a measure ignores does not filter it either. */
export function selectRunsSql(
  selected: readonly string[],
  { formats, from, measures }: TableDefinition,
  { filter, failed }: TableOptions,
  measure?: Measure,
  without: readonly Exclusion[] = [],
): string {
  const lifted = measure?.ignores?.flatMap((name) => [name, DIMENSION_PREFIX + name]) ?? [];
  const chosen = Object.fromEntries(Object.entries(filter.chosen).filter(([name]) => !lifted.includes(name)));
  const conditions = [
    formats && `r.format IN (${formats.map(literal).join(', ')})`,
    filterSql({ ...filter, chosen }),
    // An index takes a run's part from all the runs selected, also those that are left out afterwards.
    failed === 'omit' && measures.some(({ kind }) => kind === 'index') && `NOT (${FAILED.when})`,
    ...without.map(({ when }) => `(${when}) IS NOT TRUE`),
  ];
  const { columns, joins } = gathered(selected.join(',\n      '));
  const where = conditions.filter((sql) => sql && sql !== 'true').join(' AND ') || 'true';
  const source =
    typeof from === 'function' ? from(`SELECT r.run_id FROM ${runsSql(filter)} WHERE ${where}`) : from;
  return `SELECT ${columns}
    FROM ${source ?? runsSql(filter)}${joins}
    WHERE ${where}`;
}

/**
 * One row a run: its `k`, `n` and perhaps `open`, or why it is `left_out`. Every figure, list and check of a cell is read from this.
 * Given a list of measures that ignore the same dimensions, it numbers these columns from `k0`, `n0` and `left_out0`.
 */
export function contributionsSql(
  table: TableDefinition,
  measures: Measure | Measure[],
  options: TableOptions,
): string {
  const numbered = Array.isArray(measures)
    ? measures.map((measure, at) => ({ measure, suffix: String(at) }))
    : [{ measure: measures, suffix: '' }];
  const first = numbered[0]?.measure;
  const columns = numbered.flatMap(({ measure, suffix }) => {
    const reasons = exclusionsOf(table, options, measure).map(
      ({ when, reason }) => `WHEN ${when} THEN ${literal(reason)}`,
    );
    return [
      `${measure.k} AS k${suffix}`,
      `${measure.n} AS n${suffix}`,
      ...(measure.open ? [`${measure.open} AS open${suffix}`] : []),
      `${reasons.length > 0 ? `CASE ${reasons.join('\n        ')} END` : 'NULL'} AS left_out${suffix}`,
    ];
  });
  const unknowns = numbered.map(
    ({ measure, suffix }) =>
      `coalesce(left_out${suffix}, CASE WHEN k${suffix} IS NULL OR n${suffix} IS NULL THEN ${literal(measure.unknown)} END) AS left_out${suffix}`,
  );
  // Pairing is slow, and only a cell's breakdown needs the runs that can stand in no pair.
  const unpaired =
    Array.isArray(measures) && measures.every(({ kind }) => kind === 'difference')
      ? exclusionsOf(table, options, first).filter(({ failure }) => !failure)
      : [];
  const about = [
    'r.run_id, coalesce(r.task, r.run_id) AS task, r.status',
    ...dimensionColumns(table, options, first),
  ];
  return `SELECT * REPLACE (
    ${unknowns.join(',\n    ')}
  ) FROM (
    ${selectRunsSql([...about, ...columns], table, options, first, unpaired)}
  )`;
}

export function measureOf(table: TableDefinition, id: string): Measure {
  const measure = table.measures.find((candidate) => candidate.id === id);
  if (!measure) throw new Error(`The table "${table.id}" has no column "${id}".`);
  return measure;
}

/** `WITH …` the runs of one cell as `cell`, counted or not. */
export function withCellSql(
  table: TableDefinition,
  { row, measure: id }: CellAddress,
  options: TableOptions,
): string {
  const measure = measureOf(table, id);
  const conditions = dimensionsOf(table, measure)
    .filter((name) => Object.hasOwn(row, name))
    .map((name) => `${columnOf(name)} = ${literal(row[name] ?? UNKNOWN)}`);
  const where = conditions.length > 0 ? `\n  WHERE ${conditions.join(' AND ')}` : '';
  return `WITH cell AS (\n  ${contributionsSql(table, measure, options)}${where}\n)`;
}

/** The query that gives a cell's k and n, fit to be run on the SQL page. */
export function cellSql(table: TableDefinition, address: CellAddress, options: TableOptions): string {
  const open = measureOf(table, address.measure).open ? ', sum(open) AS open' : '';
  return `${withCellSql(table, address, options)}\nSELECT sum(k) AS k, sum(n) AS n${open} FROM cell WHERE left_out IS NULL`;
}

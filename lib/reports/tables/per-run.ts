import { compareText } from '@/lib/text/order';

/** Rows of which a run has any number, such as its calls. */
export interface RowSource {
  /** A table, or a subquery in brackets, with a column `run_id`. */
  from: string;
  /** What expressions call its rows. It also names the join, so no two sources of one table may share it. */
  alias: string;
  /** It also has a column `labels`, and only the rows of the labels in use count. */
  byLabels?: boolean;
}

interface Lookup {
  source: RowSource;
  aggregate: 'count' | 'sum' | 'max' | 'bool_or' | 'bit_xor';
  value: string;
  where: string;
}

/** Every subquery that `perRun` has written, by its text. */
const lookups = new Map<string, Lookup>();

const keysOf = ({ byLabels }: RowSource): string[] => (byLabels ? ['run_id', 'labels'] : ['run_id']);

const matchSql = (source: RowSource): string =>
  `${source.alias}.run_id = r.run_id${source.byLabels ? ` AND ${source.alias}.labels = l.labels` : ''}`;

/** An aggregate over the rows of run `r`, as a subquery that can stand in any expression. */
export function perRun(
  source: RowSource,
  aggregate: Lookup['aggregate'],
  value: string,
  where = 'true',
): string {
  const sql = `(SELECT ${aggregate}(${value}) FROM ${source.from} ${source.alias} WHERE ${matchSql(source)} AND ${where})`;
  lookups.set(sql, { source, aggregate, value, where });
  return sql;
}

/**
 * The same columns, with their `perRun` subqueries gathered into one join for each source. DuckDB would read a source
 * again for every subquery, and one table can have thirty on the calls.
 */
export function gathered(columns: string): { columns: string; joins: string } {
  const bySource = new Map<string, [Lookup, ...Lookup[]]>();
  let rewritten = columns;
  // The longest first, so that a subquery within another stays where it is.
  for (const [sql, lookup] of [...lookups].sort(([a], [b]) => b.length - a.length || compareText(a, b))) {
    if (!rewritten.includes(sql)) continue;
    const { source, aggregate } = lookup;
    const earlier = bySource.get(source.alias);
    bySource.set(source.alias, earlier ? [...earlier, lookup] : [lookup]);
    const column = `${source.alias}.v${(earlier?.length ?? 0) + 1}`;
    rewritten = rewritten.replaceAll(sql, aggregate === 'count' ? `coalesce(${column}, 0)` : column);
  }
  return {
    columns: rewritten,
    joins: [...bySource.values()].map((used) => joinSql(used[0].source, used)).join(''),
  };
}

function joinSql(source: RowSource, used: readonly Lookup[]): string {
  const keys = keysOf(source).join(', ');
  const values = used.map(
    ({ aggregate, value, where }, at) =>
      `${aggregate}(${where === 'true' ? value : `CASE WHEN ${where} THEN ${value} END`}) AS v${at + 1}`,
  );
  const wanted = [...new Set(used.map(({ where }) => `(${where})`))].join(' OR ');
  return `
    LEFT JOIN (
      SELECT ${[keys, ...values].join(',\n        ')}
      FROM ${source.from} ${source.alias} WHERE ${wanted} GROUP BY ${keys}
    ) ${source.alias} ON ${matchSql(source)}`;
}

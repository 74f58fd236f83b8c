import * as z from 'zod';
import { type Engine, literal, query } from '@/lib/sql/engine/engine';
import { groupBy } from '@/lib/text/order';
import { columnOf, contributionsSql, dimensionsOf, exclusionsOf } from './compile';
import { type Measure, omitsFailed, type TableDefinition, type TableOptions } from './definition';
import { keptInTotal } from './dimensions';
import type { Tally } from './estimate';

/** What is counted in one cell. */
export interface CellTally extends Tally {
  measure: Measure;
  /** The values of the measure's dimensions. In the row of all, only those that divide it. */
  key: string[];
  /** Failed runs among those counted, and those left out for having failed. */
  failed: number;
  omitted: number;
}

const numbers = z.array(z.number());
const rowSchema = z.object({
  key: z.array(z.string().nullable()),
  measure: z.number(),
  k: numbers,
  n: numbers,
  open: numbers,
  tasks: numbers,
  up: z.number(),
  down: z.number(),
  failed: z.number(),
  omitted: z.number(),
});

/** Every cell in which some run is counted, or would be had it not failed. Measures over the same runs share one pass over the facts. */
export async function readTallies(
  engine: Engine,
  table: TableDefinition,
  options: TableOptions,
): Promise<CellTally[]> {
  const tallies: CellTally[][] = [];
  for (const measures of groupBy(table.measures, ({ ignores }) => String(ignores)).values()) {
    const rows = await query(engine, talliesSql(table, measures, options), rowSchema);
    tallies.push(
      rows.map(({ key, measure, k, n, open, tasks, ...sums }) => ({
        ...sums,
        measure: measures[measure] as Measure,
        key: key.filter((value) => value !== null),
        alike: tasks
          .map((count, at) => ({ k: k[at] as number, n: n[at] as number, open: open[at], tasks: count }))
          .filter((task) => task.k !== 0 || task.n !== 0),
      })),
    );
  }
  return tallies.flat();
}

function talliesSql(table: TableDefinition, measures: Measure[], options: TableOptions): string {
  const names = dimensionsOf(table, measures[0]);
  const totalled = table.total ? keptInTotal(table, names) : names;
  // An index has no interval, and its tiny parts would not survive rounding task by task.
  const byTask = measures.every(({ kind }) => kind === 'index') ? [] : ['task'];
  const groupings = new Set(
    [names, totalled].map((by) => `(${[...by.map(columnOf), ...byTask].join(', ')})`),
  );
  // A table can meet a run several times in one cell.
  const runs = (condition: string): string =>
    table.from
      ? `count(DISTINCT CASE WHEN ${condition} THEN run_id END)`
      : `count(CASE WHEN ${condition} THEN 1 END)`;

  const sums = measures.map((measure, at) => {
    const counted = `left_out${at} IS NULL`;
    const isPaired = measure.kind === 'difference';
    const sum = (part: string, condition = 'true'): string => {
      const total = `sum(CASE WHEN ${counted} AND ${condition} THEN ${part}${at}::DOUBLE END)`;
      // The repeats of a pair each add a fraction of it.
      return isPaired ? `round(${total}, 11)` : total;
    };
    const failures = exclusionsOf(table, options, measure).flatMap(({ failure, reason }) =>
      failure ? literal(reason) : [],
    );
    return Object.entries({
      k: sum('k'),
      n: sum('n'),
      open: measure.open ? sum('open') : '0',
      up: isPaired ? sum('n', `k${at} > 0`) : '0',
      down: isPaired ? sum('n', `k${at} < 0`) : '0',
      failed: omitsFailed(table, options) ? '0' : runs(`status = 'failed' AND ${counted}`),
      omitted: failures.length > 0 ? runs(`left_out${at} IN (${failures.join(', ')})`) : '0',
    }).map(([name, sql]) => ({ name, sql, column: `${name}_${at}` }));
  });
  const structs = sums.map(
    (parts, at) => `{measure: ${at}, ${parts.map(({ name, column }) => `${name}: ${column}`).join(', ')}}`,
  );
  const columns = names.map(columnOf);
  const grouped = (...more: string[]): string => [...columns, ...more].join(', ');
  const added = ['up', 'down', 'failed', 'omitted'];
  // Tasks that are alike in every measure are gathered first, which leaves few rows to take apart by measure.
  return `SELECT [${grouped()}]::VARCHAR[] AS key, measure, list(coalesce(k, 0)) AS k, list(coalesce(n, 0)) AS n,
      list(coalesce(open, 0)::DOUBLE) AS open, list(tasks) AS tasks,
      ${added.map((name) => `coalesce(sum(${name}), 0)::INTEGER AS ${name}`).join(', ')}
    FROM (
      SELECT ${grouped('measure, k, n, open')}, sum(tasks)::INTEGER AS tasks,
        ${added.map((name) => `sum(${name} * tasks) AS ${name}`).join(', ')}
      FROM (
        SELECT ${grouped('tasks', `unnest([${structs.join(', ')}], recursive := true)`)} FROM (
          SELECT *, count(*) AS tasks FROM (
            SELECT ${grouped(...sums.flat().map(({ sql, column }) => `${sql} AS ${column}`))}
            FROM (${contributionsSql(table, measures, options)}) GROUP BY GROUPING SETS (${[...groupings].join(', ')})
          ) GROUP BY ALL
        )
      ) WHERE n IS NOT NULL OR omitted > 0 GROUP BY ${grouped('measure, k, n, open')}
    ) GROUP BY ${grouped('measure')} ORDER BY ${grouped('measure')}`;
}

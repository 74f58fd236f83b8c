import * as z from 'zod';
import { type Engine, query } from '@/lib/store/engine/engine';
import { groupBy } from '@/lib/text/order';
import { columnOf, contributionsSql, dimensionsOf } from './compile';
import type { Measure, TableDefinition, TableOptions } from './definition';
import { isResampled, type Tally } from './estimate';

/** What is counted in one cell. */
export interface CellTally extends Tally {
  measure: Measure;
  /** The values of the measure's dimensions. In the row of all, only that of `across`. */
  key: string[];
  failed: number;
}

const numbers = z.array(z.number());
const rowSchema = z.object({
  key: z.array(z.string().nullable()),
  measure: z.number(),
  k: numbers,
  n: numbers,
  tasks: numbers,
  down: z.number(),
  failed: z.number(),
});

/** Every cell in which some run is counted. Measures over the same runs share one pass over the facts. */
export async function readTallies(
  engine: Engine,
  table: TableDefinition,
  options: TableOptions,
): Promise<CellTally[]> {
  const tallies: CellTally[][] = [];
  for (const measures of groupBy(table.measures, ({ ignores }) => String(ignores)).values()) {
    const rows = await query(engine, talliesSql(table, measures, options), rowSchema);
    tallies.push(
      rows.map(({ key, measure, k, n, tasks, ...sums }) => ({
        ...sums,
        measure: measures[measure] as Measure,
        key: key.filter((value) => value !== null),
        alike: tasks.map((count, at) => ({ k: k[at] as number, n: n[at] as number, tasks: count })),
      })),
    );
  }
  return tallies.flat();
}

function talliesSql(table: TableDefinition, measures: Measure[], options: TableOptions): string {
  const names = dimensionsOf(table, measures[0]);
  const totalled = table.total ? names.filter((name) => name === table.across) : names;
  const byTask = measures.some(isResampled) ? ['task'] : [];
  const groupings = new Set(
    [names, totalled].map((by) => `(${[...by.map(columnOf), ...byTask].join(', ')})`),
  );
  // A table can meet a run several times in one cell.
  const failedRun = table.from ? 'DISTINCT CASE' : 'CASE';
  const sums = measures.map(({ kind }, at) => {
    const counted = `left_out${at} IS NULL`;
    return `{measure: ${at},
      k: sum(CASE WHEN ${counted} THEN k${at}::DOUBLE END), n: sum(CASE WHEN ${counted} THEN n${at}::DOUBLE END),
      down: ${kind === 'difference' ? `count(CASE WHEN ${counted} AND k${at} < 0 THEN 1 END)` : '0'},
      failed: count(${failedRun} WHEN status = 'failed' AND ${counted} THEN run_id END)}`;
  });
  const columns = names.map(columnOf);
  const grouped = (...more: string[]): string => [...columns, ...more].join(', ');
  return `SELECT [${grouped()}]::VARCHAR[] AS key, measure, list(k) AS k, list(n) AS n, list(tasks) AS tasks,
      sum(down)::INTEGER AS down, sum(failed)::INTEGER AS failed
    FROM (
      SELECT ${grouped('measure, k, n')}, count(*)::INTEGER AS tasks, sum(down) AS down, sum(failed) AS failed
      FROM (
        SELECT ${grouped(`unnest([${sums.join(', ')}], recursive := true)`)}
        FROM (${contributionsSql(table, measures, options)}) GROUP BY GROUPING SETS (${[...groupings].join(', ')})
      ) WHERE n IS NOT NULL GROUP BY ${grouped('measure, k, n')}
    ) GROUP BY ${grouped('measure')}`;
}

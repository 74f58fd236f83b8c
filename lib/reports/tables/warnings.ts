import * as z from 'zod';
import { type Engine, query } from '@/lib/sql/engine/engine';
import { countOf, formatCount } from '@/lib/text/numbers';
import { columnOf, dimensionColumns, dimensionsOf, exclusionsOf, selectRunsSql } from './compile';
import type { Table } from './compute';
import { SPLITS_TASKS } from './dimensions';
import { rowName } from './format';

/** A reason why a number may mislead. */
export interface TableWarning {
  code: 'failed_runs' | 'unequal_tasks';
  message: string;
}

const MOST_NAMED = 4;

/** `filled` holds the dimensions' values for each cell in which some run is counted. */
export async function warningsOn(
  engine: Engine,
  table: Omit<Table, 'warnings'>,
  filled: readonly string[][],
): Promise<TableWarning[]> {
  // A table that meets a run several times does not compare its rows.
  const every = table.definition.from ? [] : await readPopulations(engine, table);
  const shown = new Set(filled.map((key) => JSON.stringify(key)));
  const populations = every.filter(({ key }) => shown.has(JSON.stringify(key)));
  return [failedRuns(table), unequalTasks(dimensionsOf(table.definition), populations)].filter(
    (warning) => warning !== null,
  );
}

function failedRuns({ rows, definition }: Pick<Table, 'rows' | 'definition'>): TableWarning | null {
  const named = rows.filter(({ key }) => Object.keys(key).length === definition.rows.length);
  const counts = named.flatMap(({ key, cells }) => {
    // The columns of one row may count different runs.
    const failed = cells.map((cell) => cell.failed).filter((count) => count > 0);
    const range = new Set([Math.min(...failed), Math.max(...failed)]);
    const count = [...range].map(formatCount).join(' to ') + (range.size > 1 ? ', by column,' : '');
    return failed.length > 0 ? `${count} in ${rowName(key)}` : [];
  });
  if (counts.length === 0) return null;
  return {
    code: 'failed_runs',
    message: `Runs that failed, and so never ran to their end, are counted: ${some(counts)}. Beside each such figure is the one among the runs that ran.`,
  };
}

const populationSchema = z.object({
  key: z.array(z.string()),
  tasks: z.number(),
  task_set: z.string(),
});

type Population = z.infer<typeof populationSchema>;

function readPopulations(
  engine: Engine,
  { definition, options }: Pick<Table, 'definition' | 'options'>,
): Promise<Population[]> {
  const names = dimensionsOf(definition).map(columnOf);
  const kept = exclusionsOf(definition, options).map(({ when }) => ` AND (${when}) IS NOT TRUE`);
  const columns = [
    'r.task',
    `r.task IS NOT NULL${kept.join('')} AS kept`,
    ...dimensionColumns(definition, options),
  ];
  return query(
    engine,
    `SELECT [${names.join(', ')}]::VARCHAR[] AS key, count(*) AS tasks, bit_xor(hash(task))::VARCHAR AS task_set
     FROM (
       SELECT DISTINCT ${[...names, 'task'].join(', ')} FROM (${selectRunsSql(columns, definition, options)}) WHERE kept
     ) GROUP BY 1 ORDER BY 1`,
    populationSchema,
  );
}

function unequalTasks(names: readonly string[], populations: readonly Population[]): TableWarning | null {
  const firstOfGroup = new Map<string, Population>();
  for (const population of populations) {
    const group = JSON.stringify(population.key.filter((_, at) => SPLITS_TASKS.includes(names[at] ?? '')));
    const first = firstOfGroup.get(group) ?? population;
    firstOfGroup.set(group, first);
    if (first.task_set === population.task_set) continue;
    const [one, other] = [first, population].map(
      ({ key, tasks }) => `${key.map((value) => value || 'unknown').join(', ')} (${countOf(tasks, 'task')})`,
    );
    return {
      code: 'unequal_tasks',
      message: `The cells do not all cover the same tasks, such as ${one} and ${other}. A difference may come from the tasks.`,
    };
  }
  return null;
}

function some(items: readonly string[]): string {
  const more = items.length - MOST_NAMED;
  return (
    items.slice(0, MOST_NAMED).join('; ') + (more > 0 ? `; and some in ${countOf(more, 'more row')}` : '')
  );
}

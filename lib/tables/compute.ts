import * as z from 'zod';
import { type Engine, query } from '@/lib/store/engine/engine';
import { orderedValues } from '@/lib/store/queries/facet-order';
import { UNKNOWN } from '@/lib/store/queries/facets';
import { mapSliced } from '@/lib/store/sliced';
import { type CellAddress, columnOf, contributionsSql, dimensionsOf, type RowKey } from './compile';
import type { Measure, TableDefinition, TableOptions } from './definition';
import { type Estimate, estimate } from './estimate';
import { type TableWarning, warningsOn } from './warnings';

export interface Column {
  /** The measure's id or, in a table with `across`, that dimension's value. */
  id: string;
  measure: Measure;
  /** The value of the `across` dimension. */
  across: RowKey;
}

export interface Cell extends Estimate {
  address: CellAddress;
  /** Failed runs among those counted. */
  failed: number;
}

export interface Table {
  definition: TableDefinition;
  options: TableOptions;
  columns: Column[];
  rows: { key: RowKey; cells: Cell[] }[];
  warnings: TableWarning[];
}

const numbers = z.array(z.number());
const groupSchema = z.object({
  key: z.array(z.string()),
  k: numbers,
  n: numbers,
  down: numbers,
  failed: z.number(),
});

type Groups = Map<string, z.infer<typeof groupSchema>>;

/** Rows and columns in which nothing is counted are left out, so a table that the data cannot fill has none. */
export async function computeTable(
  engine: Engine,
  definition: TableDefinition,
  options: TableOptions,
): Promise<Table> {
  const { rows: by, across, total } = definition;
  const counted: { measure: Measure; groups: Groups; totals: Groups }[] = [];
  for (const measure of definition.measures) {
    const names = dimensionsOf(definition, measure);
    const groups = await readGroups(engine, definition, measure, options, names);
    if (![...groups.values()].some(({ n }) => n.some((count) => count > 0))) continue;
    const totals = total
      ? await readGroups(engine, definition, measure, options, across ? [across] : [])
      : groups;
    counted.push({ measure, groups, totals });
  }

  const keys = counted
    .filter(({ measure }) => !measure.ignores)
    .flatMap(({ groups }) => [...groups.values()].map(({ key }) => key));
  const acrossKeys = across
    ? distinctKeys(
        [across],
        keys.map((key) => key.slice(-1)),
      )
    : [{}];
  const rowKeys = [...distinctKeys(by, keys), ...(total && by.length > 0 && keys.length > 0 ? [{}] : [])];

  const sources = counted.flatMap((source) => acrossKeys.map((key: RowKey) => ({ ...source, across: key })));
  const cellsOf = (key: RowKey): Promise<Cell[]> =>
    mapSliced(sources, ({ measure, groups, totals, across: columnKey }): Cell => {
      const row = { ...key, ...columnKey };
      const names = dimensionsOf(definition, measure).filter((name) => Object.hasOwn(row, name));
      const isTotal = by.length > 0 && Object.keys(key).length === 0;
      const group = (isTotal ? totals : groups).get(
        JSON.stringify(names.map((name) => row[name] ?? UNKNOWN)),
      );
      const tasks = group?.k.map((k, at) => ({ k, n: group.n[at] ?? 0, down: group.down[at] ?? 0 })) ?? [];
      return {
        ...estimate(measure, tasks),
        address: { row, measure: measure.id },
        failed: group?.failed ?? 0,
      };
    });
  const rows: Table['rows'] = [];
  for (const key of rowKeys) rows.push({ key, cells: await cellsOf(key) });

  const columns = sources.map(({ measure, across: key }) => ({
    id: across ? (key[across] ?? 'unknown') : measure.id,
    measure,
    across: key,
  }));
  const table = { definition, options, columns, rows };
  return { ...table, warnings: rows.length > 0 ? await warningsOn(engine, table) : [] };
}

async function readGroups(
  engine: Engine,
  table: TableDefinition,
  measure: Measure,
  options: TableOptions,
  names: readonly string[],
): Promise<Groups> {
  const groups = await query(
    engine,
    `SELECT key, list(k ORDER BY task) AS k, list(n ORDER BY task) AS n, list(down ORDER BY task) AS down, sum(failed)::INTEGER AS failed
     FROM (
       SELECT [${names.map(columnOf).join(', ')}]::VARCHAR[] AS key, task, sum(k)::DOUBLE AS k, sum(n)::DOUBLE AS n,
         count(*) FILTER (k < 0) AS down, count(*) FILTER (status = 'failed') AS failed
       FROM (${contributionsSql(table, measure, options)}) WHERE left_out IS NULL GROUP BY 1, 2
     ) GROUP BY 1`,
    groupSchema,
  );
  return new Map(groups.map((group) => [JSON.stringify(group.key), group]));
}

/** The distinct combinations of the first values of each key, in reading order. */
function distinctKeys(names: readonly string[], keys: readonly string[][]): RowKey[] {
  const ranks = names.map(
    (name, at) =>
      new Map(
        orderedValues(
          name,
          keys.map((key) => key[at] ?? UNKNOWN),
        ).map((value, rank) => [value, rank]),
      ),
  );
  const rankOf = (key: string[], at: number): number => ranks[at]?.get(key[at] ?? UNKNOWN) ?? 0;
  const distinct = new Map(keys.map((key) => [JSON.stringify(key.slice(0, names.length)), key]));
  return [...distinct.values()]
    .sort((a, b) => names.map((_, at) => rankOf(a, at) - rankOf(b, at)).find((order) => order !== 0) ?? 0)
    .map((key) => Object.fromEntries(names.map((name, at) => [name, key[at] || null])));
}

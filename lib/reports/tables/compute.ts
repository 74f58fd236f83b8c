import { countSampled } from '@/lib/stats/bootstrap';
import type { Engine } from '@/lib/sql/engine/engine';
import { orderedValues, UNKNOWN } from '@/lib/sql/queries/facets';
import { forEachSliced, mapSliced } from '@/lib/tasks/sliced';
import { type CellAddress, dimensionsOf, type RowKey } from './compile';
import type { Measure, TableDefinition, TableOptions } from './definition';
import { keptInTotal } from './dimensions';
import { type Estimate, estimate } from './estimate';
import { readScope, type Scope } from './scope';
import { type CellTally, readTallies } from './tallies';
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
  /** Runs left out of it for having failed. */
  omitted: number;
  /** Where failed runs are counted, the same figure among the runs that ran. */
  ran: Estimate | null;
}

export interface Table extends Scope {
  definition: TableDefinition;
  options: TableOptions;
  columns: Column[];
  rows: { key: RowKey; cells: Cell[] }[];
  warnings: TableWarning[];
}

type Figures = Omit<Cell, 'address'>;

const NOTHING: Figures = {
  k: 0,
  n: 0,
  value: null,
  interval: null,
  bounds: null,
  pairing: null,
  failed: 0,
  omitted: 0,
  ran: null,
};

/** Rows and columns in which nothing is counted are left out, so a table that the data cannot fill has none. */
export async function computeTable(
  engine: Engine,
  definition: TableDefinition,
  options: TableOptions,
): Promise<Table> {
  const { rows: by, across, total } = definition;
  const everyTally = await readTallies(engine, definition, options);
  const filled = new Set(
    everyTally.filter(({ alike }) => alike.some(({ n }) => n > 0)).map(({ measure }) => measure),
  );
  const tallies = everyTally.filter(({ measure }) => filled.has(measure));
  const figures = await figuresOf(tallies);
  if (tallies.some(({ failed }) => failed > 0)) {
    const ran = await figuresOf(await readTallies(engine, definition, { ...options, failed: 'omit' }));
    for (const [place, cell] of figures) if (cell.failed > 0) cell.ran = ran.get(place) ?? NOTHING;
  }

  const keysOf = (some: readonly CellTally[]): string[][] =>
    some.map(({ key }) => key).filter((key) => key.length === dimensionsOf(definition).length);
  const keys = keysOf(tallies);
  const acrossKeys: RowKey[] = across
    ? distinctKeys(
        [across],
        keys.map((key) => key.slice(-1)),
      )
    : [{}];
  const inTotal = keptInTotal(definition, by);
  const rowKeys = [
    ...distinctKeys(by, keys),
    ...(total && by.length > inTotal.length ? distinctKeys(inTotal, keys) : []),
  ];

  const columns = definition.measures
    .filter((measure) => filled.has(measure))
    .flatMap((measure) =>
      acrossKeys.map((key) => ({
        id: across ? (key[across] ?? 'unknown') : measure.id,
        measure,
        across: key,
      })),
    );
  const cellAt = (key: RowKey, { measure, across: columnKey }: Column): Cell => {
    const row = { ...key, ...columnKey };
    const names = dimensionsOf(definition, measure).filter((name) => Object.hasOwn(row, name));
    const place = placeOf(
      measure,
      names.map((name) => row[name] ?? UNKNOWN),
    );
    return {
      ...(figures.get(place) ?? NOTHING),
      address: { row, measure: measure.id },
    };
  };
  const rows = await mapSliced(rowKeys, (key) => ({
    key,
    cells: columns.map((column) => cellAt(key, column)),
  }));

  const table = {
    definition,
    options,
    columns,
    rows,
    ...(await readScope(engine, definition, options, [...filled])),
  };
  const counted = keysOf(tallies.filter(({ alike }) => alike.length > 0));
  return { ...table, warnings: rows.length > 0 ? await warningsOn(engine, table, counted) : [] };
}

/** A cell and the indexes of its row and column, if the table has it. */
export function findCell(
  { rows }: Table,
  wanted: CellAddress,
): { cell: Cell; row: number; column: number } | null {
  const key = JSON.stringify(wanted.row);
  for (const [row, { cells }] of rows.entries()) {
    const column = cells.findIndex(
      ({ address }) => address.measure === wanted.measure && JSON.stringify(address.row) === key,
    );
    if (cells[column]) return { cell: cells[column], row, column };
  }
  return null;
}

const placeOf = ({ id }: Measure, key: readonly string[]): string => JSON.stringify([id, key]);

async function figuresOf(tallies: readonly CellTally[]): Promise<Map<string, Figures>> {
  // Cells with as many tasks as each other share their resamples, if they come one after another.
  const byTasks = tallies
    .map((tally) => ({ tally, tasks: countSampled(tally.alike) }))
    .sort((a, b) => a.tasks - b.tasks);
  const figures = new Map<string, Figures>();
  for (const { tally } of byTasks) {
    const { measure, key, failed, omitted } = tally;
    const figure = await estimate(measure, tally);
    await forEachSliced([tally], () =>
      figures.set(placeOf(measure, key), { ...figure, failed, omitted, ran: null }),
    );
  }
  return figures;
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

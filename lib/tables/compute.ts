import { countSampled } from '@/lib/stats/bootstrap';
import type { Engine } from '@/lib/store/engine/engine';
import { orderedValues } from '@/lib/store/queries/facet-order';
import { UNKNOWN } from '@/lib/store/queries/facets';
import { drawnAhead } from '@/lib/tasks/drawn-ahead';
import { forEachSliced, mapSliced } from '@/lib/tasks/sliced';
import { type CellAddress, dimensionsOf, type RowKey } from './compile';
import type { Measure, TableDefinition, TableOptions } from './definition';
import { type Estimate, estimate, isResampled, type Tally } from './estimate';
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
}

export interface Table {
  definition: TableDefinition;
  options: TableOptions;
  columns: Column[];
  rows: { key: RowKey; cells: Cell[] }[];
  warnings: TableWarning[];
}

const NOTHING: Tally = { alike: [], down: 0 };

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

  const keys = tallies.map(({ key }) => key).filter((key) => key.length === dimensionsOf(definition).length);
  const acrossKeys: RowKey[] = across
    ? distinctKeys(
        [across],
        keys.map((key) => key.slice(-1)),
      )
    : [{}];
  const rowKeys = [...distinctKeys(by, keys), ...(total && by.length > 0 && keys.length > 0 ? [{}] : [])];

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
      ...(figures.get(place) ?? { ...estimate(measure, NOTHING), failed: 0 }),
      address: { row, measure: measure.id },
    };
  };
  const rows = await mapSliced(rowKeys, (key) => ({
    key,
    cells: columns.map((column) => cellAt(key, column)),
  }));

  const table = { definition, options, columns, rows };
  return { ...table, warnings: rows.length > 0 ? await warningsOn(engine, table, keys) : [] };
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

async function figuresOf(tallies: readonly CellTally[]): Promise<Map<string, Omit<Cell, 'address'>>> {
  // Cells with as many tasks as each other share their resamples, if they come one after another.
  const inTurn = tallies
    .map((tally) => ({ tally, tasks: countSampled(tally.alike) }))
    .sort((a, b) => a.tasks - b.tasks);
  const figures = new Map<string, Omit<Cell, 'address'>>();
  for (const { tally } of inTurn) {
    const { measure, key, alike, failed } = tally;
    const drawn = isResampled(measure) ? await drawnAhead(alike) : undefined;
    await forEachSliced([tally], () =>
      figures.set(placeOf(measure, key), { ...estimate(measure, tally, drawn), failed }),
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

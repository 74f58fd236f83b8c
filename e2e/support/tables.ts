import type { Engine } from '@/lib/sql/engine/engine';
import { readContents } from '@/lib/sql/queries/contents';
import type { Basis } from '@/lib/sql/queries/facets';
import { offeredTables, tablesFor } from '@/lib/reports/tables/catalogue';
import type { RowKey } from '@/lib/reports/tables/compile';
import { computeTable, type Table } from '@/lib/reports/tables/compute';
import type { TableOptions } from '@/lib/reports/tables/definition';
import { rowName } from '@/lib/reports/tables/format';
import type { Run } from '@/lib/model/run';
import { load } from './engine';

export const optionsOn = (basis: Basis = 'labels', omitFailed = false): TableOptions => ({
  filter: { basis, labels: 'default', chosen: {} },
  failed: omitFailed ? 'omit' : null,
});

/** Loads the runs and computes one table, offered or not. */
export async function tableOf(engine: Engine, runs: Run[], id: string, options = optionsOn()) {
  await load(engine, runs);
  const definition = tablesFor(await readContents(engine), options.filter).find((table) => table.id === id);
  return computeTable(engine, definition!, options);
}

/** Loads the runs, and gives the ids of the tables offered and a way to compute each. */
export async function tablesOf(engine: Engine, runs: Run[]) {
  const { filter } = optionsOn('reported');
  await load(engine, runs);
  const offered = await offeredTables(engine, await readContents(engine), { filter, failed: null });
  return {
    ids: offered.map(({ id }) => id),
    compute: (id: string, omitFailed = false, chosen = {}) =>
      computeTable(
        engine,
        offered.find((table) => table.id === id)!,
        { filter: { ...filter, chosen }, failed: omitFailed ? 'omit' : null },
      ),
  };
}

/** Each row's cells as "k/n", by the row's name. */
export const fractionsOf = ({ rows }: Table) =>
  Object.fromEntries(
    rows.map(({ key, cells }) => [rowName(key), cells.map(({ k, n }) => `${k}/${n}`).join(' ')]),
  );

export const cellsOf = ({ rows }: Table) => rows.flatMap(({ cells }) => cells);

export const cellAt = (table: Table, measure: string, row: RowKey) =>
  cellsOf(table).find(
    ({ address }) =>
      address.measure === measure &&
      Object.entries(row).every(([name, value]) => address.row[name] === value),
  );

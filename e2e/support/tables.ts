import type { Engine } from '@/lib/store/engine/engine';
import { readContents } from '@/lib/store/queries/contents';
import { offeredTables } from '@/lib/tables/catalogue';
import { computeTable, type Table } from '@/lib/tables/compute';
import type { TableOptions } from '@/lib/tables/definition';
import { rowName } from '@/lib/tables/format';
import type { Run } from '@/lib/trace/run';
import { load } from './engine';

/** Loads the runs, and gives the ids of the tables offered and a way to compute each. */
export async function tablesOf(engine: Engine, runs: Run[]) {
  const filter: TableOptions['filter'] = { basis: 'reported', labels: 'default', chosen: {} };
  await load(engine, runs);
  const offered = await offeredTables(engine, await readContents(engine), { filter, omitFailed: false });
  return {
    ids: offered.map(({ id }) => id),
    compute: (id: string, omitFailed = false, chosen = {}) =>
      computeTable(
        engine,
        offered.find((table) => table.id === id)!,
        { filter: { ...filter, chosen }, omitFailed },
      ),
  };
}

/** Each row's cells as "k/n", by the row's name. */
export const fractionsOf = ({ rows }: Table) =>
  Object.fromEntries(
    rows.map(({ key, cells }) => [rowName(key), cells.map(({ k, n }) => `${k}/${n}`).join(' ')]),
  );

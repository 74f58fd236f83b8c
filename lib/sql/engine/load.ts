import type { Facts } from '@/lib/sql/facts/encode';
import { columnsOf, TABLE_NAMES, type TableName } from '@/lib/sql/facts/schema';
import { type Engine, identifier, literal } from './engine';

/** Fills the public tables afresh. A run in `overlay` takes the place of the same run in `facts`. */
export async function loadFacts(engine: Engine, facts: Facts, overlay: Facts = {}): Promise<void> {
  await engine.execute(TABLE_NAMES.map((table) => createTable(table, table)).join(';'));
  await appendFacts(engine, facts);
  await replaceRuns(engine, overlay);
}

/** Puts these runs' rows in place of any that the tables hold for them. */
export async function replaceRuns(engine: Engine, overlay: Facts): Promise<void> {
  if (overlay.runs) {
    await engine.execute(createTable('replaced', 'runs'));
    // The wasm engine takes the bytes away, and they are needed again below.
    await engine.append('replaced', overlay.runs.slice());
    await deleteReplaced(engine);
  }
  await appendFacts(engine, overlay);
}

/** Deletes these runs' rows and, if asked, the findings that belong to no run. */
export async function removeRuns(engine: Engine, ids: readonly string[], unmatched: boolean): Promise<void> {
  if (unmatched) await engine.execute('DELETE FROM findings WHERE run_id IS NULL');
  const held = await heldRuns(engine, ids);
  if (held.length === 0) return;
  await engine.execute(`CREATE OR REPLACE TABLE replaced AS ${idsSql(held)}`);
  await deleteReplaced(engine);
}

const idsSql = (ids: readonly string[]): string =>
  `SELECT unnest([${ids.map(literal).join()}]::VARCHAR[]) AS run_id`;

/** Those of these runs that the tables hold. Asking costs far less than a statement that then finds nothing to do. */
export async function heldRuns(engine: Engine, ids: readonly string[]): Promise<string[]> {
  const { rows } = await engine.execute(`SELECT run_id FROM runs WHERE run_id IN (${idsSql(ids)})`);
  return rows.flat() as string[];
}

async function deleteReplaced(engine: Engine): Promise<void> {
  // A run's own row goes last, so that a deletion that broke off is taken up again.
  const deletes = TABLE_NAMES.toReversed().map(
    (table) => `DELETE FROM ${table} WHERE run_id IN (SELECT run_id FROM replaced)`,
  );
  await engine.execute([...deletes, 'DROP TABLE replaced'].join(';'));
}

function createTable(name: string, like: TableName): string {
  const columns = columnsOf(like).map(([column, { type }]) => `${identifier(column)} ${type}`);
  return `CREATE OR REPLACE TABLE ${name} (${columns.join(', ')})`;
}

/** Adds the rows of runs that the tables do not hold yet. */
export async function appendFacts(engine: Engine, facts: Facts): Promise<void> {
  for (const [table, stream] of Object.entries(facts)) await engine.append(table, stream);
}

import type { Engine } from '@/lib/sql/engine/engine';
import type { Bytes } from '@/lib/io/gzip';
import { digest } from '@/lib/model/id';

/** The runs that a search found. They travel as Arrow, so that neither the page nor any SQL handles each id. */
export interface Matches {
  search: string;
  runIds: Bytes;
}

const loaded = new WeakMap<Engine, Map<string, Matches>>();

/** Named by the search, so that a query fails rather than take another search's runs. */
export function matchesTable(search: string): string {
  return `matches_${digest(search, 16)}`;
}

/** Puts the runs of some searches in the engine, in place of the last ones'. */
export async function loadMatches(engine: Engine, ...wanted: Matches[]): Promise<void> {
  const tables = loaded.get(engine) ?? new Map<string, Matches>();
  loaded.set(engine, tables);
  for (const [table, matches] of tables) {
    if (wanted.includes(matches)) continue;
    tables.delete(table);
    await engine.execute(`DROP TABLE ${table}`);
  }
  for (const matches of wanted) {
    const table = matchesTable(matches.search);
    if (tables.has(table)) continue;
    await engine.execute(`CREATE OR REPLACE TABLE ${table} (run_id VARCHAR)`);
    // The wasm engine takes the bytes away, and a restarted one needs them again.
    if (matches.runIds.length > 0) await engine.append(table, matches.runIds.slice());
    tables.set(table, matches);
  }
}

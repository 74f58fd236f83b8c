import type { Engine } from '@/lib/sql/engine/engine';
import type { Bytes } from '@/lib/io/gzip';
import { digest } from '@/lib/model/id';

/** The runs that a search found. They travel as Arrow, so that neither the page nor any SQL handles each id. */
export interface Matches {
  search: string;
  runIds: Bytes;
}

const loaded = new WeakMap<Engine, Matches>();

/** Named by the search, so that a query fails rather than take another search's runs. */
export function matchesTable(search: string): string {
  return `matches_${digest(search, 16)}`;
}

/** Puts a search's runs in the engine, in place of the last one's. */
export async function loadMatches(engine: Engine, matches: Matches): Promise<void> {
  const last = loaded.get(engine);
  if (last === matches) return;
  loaded.delete(engine);
  if (last) await engine.execute(`DROP TABLE ${matchesTable(last.search)}`);
  const table = matchesTable(matches.search);
  await engine.execute(`CREATE OR REPLACE TABLE ${table} (run_id VARCHAR)`);
  // The wasm engine takes the bytes away, and a restarted one needs them again.
  if (matches.runIds.length > 0) await engine.append(table, matches.runIds.slice());
  loaded.set(engine, matches);
}

import type { Engine } from '@/lib/sql/engine/engine';

/** By alias, the id of the run that answers to it. */
export async function readAliases(engine: Engine): Promise<Map<string, string>> {
  const { rows } = await engine.execute('SELECT alias, run_id FROM run_aliases');
  return new Map(rows as [string, string][]);
}

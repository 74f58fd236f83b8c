import { median } from '@/e2e/bench/row';
import { DEFAULT_LABELS } from '@/lib/analysis/boundary';
import type { Engine } from '@/lib/sql/engine/engine';
import { loadFacts } from '@/lib/sql/engine/load';
import type { Facts } from '@/lib/sql/facts/encode';
import { defaultBasis, readContents } from '@/lib/sql/queries/contents';
import { offeredTables, tableOptions } from '@/lib/reports/tables/catalogue';
import { computeTable } from '@/lib/reports/tables/compute';

export interface TableTime {
  id: string;
  time: number;
  /** The part of it spent waiting for DuckDB. The rest, such as a bootstrap, is JavaScript on both sides. */
  sqlTime: number;
}

/** Times every table that a release offers. The same code runs in Node and in the page. */
export async function timeTables(engine: Engine, facts: Facts, repeats: number): Promise<TableTime[]> {
  await loadFacts(engine, facts);
  const contents = await readContents(engine);
  const basis = defaultBasis(contents, DEFAULT_LABELS);
  const options = tableOptions(contents, { labels: DEFAULT_LABELS, basis, chosen: {} });

  let waited = 0;
  const timed: Engine = {
    ...engine,
    execute(sql) {
      const start = performance.now();
      return engine.execute(sql).finally(() => (waited += performance.now() - start));
    },
  };
  const times: TableTime[] = [];
  const tables = await offeredTables(engine, contents, options);
  // The browser optimises WebAssembly only once it has run, so the first table would not be warm.
  for (const table of tables) await computeTable(engine, table, options);
  for (const table of tables) {
    const rounds: Omit<TableTime, 'id'>[] = [];
    while (rounds.length < repeats) {
      const start = performance.now();
      waited = 0;
      await computeTable(timed, table, options);
      rounds.push({ time: performance.now() - start, sqlTime: waited });
    }
    times.push({
      id: table.id,
      time: median(rounds.map(({ time }) => time)),
      sqlTime: median(rounds.map(({ sqlTime }) => sqlTime)),
    });
  }
  return times;
}

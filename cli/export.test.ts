import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { expect, test } from 'vitest';
import { agentleakFile } from '@/e2e/fixtures/agentleak';
import { masdriftFolder, masdriftReport, masdriftTrace, reportEntry } from '@/e2e/fixtures/masdrift';
import { hoplens } from '@/e2e/support/cli';
import { folderOf } from '@/e2e/support/folders';
import { columnsOf, TABLE_NAMES } from '@/lib/sql/facts/schema';
import { withTablesOf } from './engine';

const traces = folderOf({
  ...masdriftFolder(),
  'orphan.json': masdriftReport({ runs: [reportEntry(masdriftTrace({ case_id: 'not_loaded' }))] }),
  ...Object.fromEntries([...'abcdef'].map((id) => [`${id}.json`, agentleakFile({ trace_id: id })])),
});
const duckdb = await (await DuckDBInstance.create()).connect();
const rowsOf = async (sql) => (await duckdb.runAndReadAll(sql)).getRowsJS();

test('every table comes back from its partitions with the same columns and rows, and a run lies in one shard', async () => {
  const out = join(dirname(traces), "the author's tables");
  expect(await hoplens('export', traces, '--out', out)).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^runs +13$/m),
  });
  const files = (table) => `'${out.replaceAll("'", "''")}/${table}/*/*.parquet'`;

  await withTablesOf([traces], {}, async (engine) => {
    for (const table of TABLE_NAMES) {
      const source = `FROM read_parquet(${files(table)}, hive_partitioning = false)`;
      const described = (await rowsOf(`DESCRIBE ${source}`)).map(([name, type]) => [name, type]);
      expect(described).toEqual(columnsOf(table).map(([name, { type }]) => [name, type]));
      expect(await rowsOf(`${source} ORDER BY ALL`)).toEqual(
        (await engine.execute(`FROM ${table} ORDER BY ALL`)).rows,
      );
    }
  });
  const [[shards, strays]] = await rowsOf(
    `SELECT count(DISTINCT h.shard), count(*) FILTER (h.shard <> r.shard) FROM ${files('handoffs')} h JOIN ${files('runs')} r USING (run_id)`,
  );
  expect(shards).toBeGreaterThan(1);
  expect(strays).toBe(0n);
});

test('a folder that holds anything is refused, and a failed export leaves nothing behind', async () => {
  const taken = folderOf({ 'notes.txt': 'mine' });
  expect(await hoplens('export', traces, '--out', taken)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('not an empty folder'),
  });
  expect(readdirSync(taken)).toEqual(['notes.txt']);

  const out = join(taken, 'tables');
  expect((await hoplens('export', taken, '--out', out)).code).toBe(2);
  expect((await hoplens('export', traces, join(taken, 'absent'), '--out', out)).code).toBe(2);
  expect(existsSync(out)).toBe(false);
  expect(readdirSync(taken)).toEqual(['notes.txt']);
});

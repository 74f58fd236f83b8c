import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { importFiles, jsonLines } from '@/e2e/fixtures/files';
import { SAMPLES } from '@/e2e/fixtures/samples';
import { testEngine } from '@/e2e/support/engine';
import { loadFacts } from '@/lib/sql/engine/load';
import { codedRowsOf } from './coded-rows';
import { mergeFacts } from './encode';
import { ALL_PASSES } from './passes';
import { passesFor } from './passes-for';
import { columnsOf, TABLE_NAMES } from './schema';

const samples = Object.entries(SAMPLES).flatMap(([name, files]) =>
  Object.entries(files).map(([path, records]) => [`${name}/${path}`, jsonLines([records].flat())]),
);
const { runs } = await importFiles({
  ...Object.fromEntries(samples),
  frozen: readFileSync('e2e/frozen/runs-1.jsonl'),
});

/** By the number of passes that have run. */
const engines = [];
for (let count = 0; count <= ALL_PASSES.length; count++) {
  engines.push(await testEngine());
  await loadFacts(engines[count], mergeFacts([await codedRowsOf(runs, [], ALL_PASSES.slice(0, count))]));
}

const answer = async (sql, count) =>
  (await engines[count].execute(sql)).rows.map((row) => JSON.stringify(row)).sort();

test.each(TABLE_NAMES)('each column of %s is whole after the passes that it needs', async (table) => {
  for (const [column] of columnsOf(table)) {
    const sql = `SELECT "${column}" FROM ${table}`;
    expect(await answer(sql, passesFor(sql).length), sql).toEqual(await answer(sql, ALL_PASSES.length));
  }
});

test.each([
  ['SELECT count(*) FROM calls', []],
  ['select tool, COUNT( * ) AS calls from calls where succeeded group by 1 order by 2 desc;', []],
  [
    "SELECT r.status, count(c.tool) FROM runs r JOIN calls AS c USING (run_id) WHERE r.task <> '*' GROUP BY 1",
    [],
  ],
  ['SELECT value FROM scores WHERE run_id IN (SELECT run_id FROM runs)', []],
  ['SELECT status FROM handoffs', ['limits']],
  ['SELECT fate FROM limits', ['limits']],
  ['SELECT code FROM findings', ['limits', 'provenance']],
  ['SELECT outcome FROM "Replays"', ALL_PASSES],
])('%s needs %j', async (sql, passes) => {
  expect(passesFor(sql)).toEqual(passes);
  expect(await answer(sql, passes.length)).toEqual(await answer(sql, ALL_PASSES.length));
});

test.each([
  'SELECT * FROM runs',
  'SELECT c.* FROM calls c',
  'FROM runs',
  'TABLE calls',
  'SELECT count(lost_at_hop) FROM main.RUNS',
  "SELECT count(reserved) FROM 'calls'",
  'WITH x AS (SELECT 1) FROM handoffs',
  'SELECT 1 AS run_id UNION ALL BY NAME FROM calls',
  'SELECT runs FROM runs',
  'SELECT r::VARCHAR FROM runs AS r',
  'SELECT r FROM (SELECT 1) one, runs r',
  'SELECT j FROM ((SELECT 1 AS one) JOIN calls ON true) j',
  'SELECT e FROM calls t(a, b, c, d, e)',
  'SELECT #5 FROM calls',
  "SELECT COLUMNS('^res') FROM calls",
  'SELECT column_name, null_percentage FROM (SUMMARIZE calls)',
  "SELECT count(reserved) FROM query_table('cal' || 'ls')",
  "SELECT sum(estimated_size) FROM duckdb_tables() WHERE table_name LIKE 'rep%'",
  "SELECT /* ' */ count(reserved) FROM calls -- '",
  'SELECT count(reserved) FROM\u00a0calls',
])('%s reads what it does not plainly name', async (sql) => {
  const whole = await answer(sql, ALL_PASSES.length);
  expect(await answer(sql, 0)).not.toEqual(whole);
  expect(await answer(sql, passesFor(sql).length)).toEqual(whole);
});

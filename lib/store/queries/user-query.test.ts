import { expect, test } from 'vitest';
import { delegate, runOf } from '@/e2e/fixtures/runs';
import { load, testEngine } from '@/e2e/support/engine';
import { EXAMPLE_QUERIES } from './examples';
import { runUserQuery } from './user-query';

const engine = await testEngine();
await load(engine, [runOf([delegate('a', 'b')])]);

test.each([
  'DROP TABLE runs',
  'DELETE FROM runs',
  'SELECT 1; DELETE FROM runs',
  "SELECT 1'); DELETE FROM runs; --",
  'COMMIT; DELETE FROM runs',
  'CREATE TEMP VIEW runs AS SELECT 1 WHERE false',
  "COPY runs TO 'copied.csv'",
  "ATTACH 'other.db'",
  'SET enable_external_access = true',
  'INSTALL httpfs',
  "SELECT * FROM read_text('package.json')",
  "SELECT * FROM glob('*')",
  "FROM 'package.json'",
  "FROM query('DELETE FROM runs')",
  "FROM enable_logging(storage = 'file', storage_path = 'logs')",
  "FROM enable_logging /* */ (storage = 'file', storage_path = 'logs')",
  '',
])('refuses %j, and the data stays', async (sql) => {
  await expect(runUserQuery(engine, sql)).rejects.toThrow(
    /only reads|disabled by configuration|syntax error|unterminated/,
  );
  expect((await runUserQuery(engine, 'SELECT count(*) FROM runs')).rows).toEqual([[1]]);
});

test('sums and decimals are numbers, and an integer too large for one keeps its digits', async () => {
  const { rows } = await runUserQuery(
    engine,
    "SELECT sum(hops), 1.5, 9007199254740993, 12345678901234567891, DATE '2026-01-02', [1.5], NULL FROM runs; -- end",
  );
  expect(rows).toEqual([[1, 1.5, '9007199254740993', '12345678901234567891', '2026-01-02', [1.5], null]]);
});

test('counting its size keeps the order of a long result', async () => {
  const { rows } = await runUserQuery(engine, 'SELECT * FROM range(300000) ORDER BY 1 DESC');
  expect(rows.findIndex(([value], at) => value !== 299_999 - at)).toBe(-1);
  expect(rows).toHaveLength(300_000);
});

test('a limit keeps the order, and says when it cut', async () => {
  const sql = 'SELECT * FROM range(3) ORDER BY 1 DESC';
  expect(await runUserQuery(engine, sql, 2)).toMatchObject({ rows: [[2], [1]], truncated: true });
  expect((await runUserQuery(engine, sql, 3)).truncated).toBe(false);
});

test.each([...EXAMPLE_QUERIES, { name: 'DESCRIBE', sql: 'DESCRIBE runs' }])(
  '“$name” runs',
  async ({ sql }) => {
    expect((await runUserQuery(engine, sql)).columns.length).toBeGreaterThan(1);
  },
);

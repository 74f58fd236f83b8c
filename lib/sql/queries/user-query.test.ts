import { createRequire } from 'node:module';
import fc from 'fast-check';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { call, delegate, runOf } from '@/e2e/fixtures/runs';
import { load, testEngine } from '@/e2e/support/engine';
import { openWasmEngine } from '@/lib/sql/engine/wasm';
import { EXAMPLE_QUERIES } from './examples';
import { runUserQuery } from './user-query';

// The browser's engine on the real WebAssembly build, which here runs in this thread and not in a worker.
vi.mock('@/lib/workers/worker', () => ({
  startWorker: () => ({ whileAlive: async (task) => task(), stop() {} }),
}));
vi.mock('@/lib/workers/assets', () => ({ ENGINE_FILES: {}, assetUrl: () => '.' }));
vi.mock('@duckdb/duckdb-wasm', async () => {
  const require = createRequire(import.meta.url);
  const {
    createDuckDB,
    VoidLogger,
    NODE_RUNTIME,
  } = require('@duckdb/duckdb-wasm/dist/duckdb-node-blocking.cjs');
  const bundle = { mainModule: require.resolve('@duckdb/duckdb-wasm/dist/duckdb-eh.wasm') };
  const database = await createDuckDB({ mvp: bundle, eh: bundle }, new VoidLogger(), NODE_RUNTIME);
  await database.instantiate();
  database.connectInternal = () => database.connect().useUnsafe((_, id) => id);
  return {
    VoidLogger,
    AsyncDuckDB: function () {
      return database;
    },
  };
});

const RUNS = Array.from({ length: 60 }, (_, at) =>
  runOf(
    [delegate('a', 'b'), ...Array.from({ length: at % 7 }, (_, nth) => call('b', `tool-${(at + nth) % 5}`))],
    { id: `run-${at}`, task: at % 9 === 0 ? null : `task-${at % 4}` },
  ),
);

const wasm = openWasmEngine(() => undefined);
afterAll(() => wasm.close());
const ENGINES = { native: await testEngine(), wasm };
for (const engine of Object.values(ENGINES)) await load(engine, RUNS);

const queries = fc
  .record({
    select: fc.constantFrom(
      'task, tool',
      'DISTINCT task, tool',
      'run_id, seq, [hops, NULL], hops > 0',
      'tool, count(*)',
      'tool, count(*) OVER (PARTITION BY task)',
      '*',
    ),
    // A FLOAT is among the types that are cast, and the drivers read it alike.
    cast: fc.constantFrom('', ', 0.5::FLOAT'),
    from: fc.constantFrom(
      'runs JOIN (SELECT run_id, seq, tool FROM calls) USING (run_id)',
      'runs LEFT JOIN (SELECT run_id, seq, tool FROM calls) USING (run_id)',
      '(SELECT run_id, task, hops FROM runs) JOIN calls USING (run_id)',
      'runs JOIN (SELECT run_id, seq, tool FROM calls) USING (run_id), range(30)',
    ),
    where: fc.constantFrom(
      '',
      'WHERE seq > 2',
      "WHERE task = 'task-1'",
      'WHERE run_id IN (FROM handoffs SELECT run_id)',
      'WHERE false',
    ),
    order: fc.constantFrom('', 'ORDER BY ALL', 'ORDER BY ALL DESC'),
    limit: fc.constantFrom('', 'LIMIT 1', 'LIMIT 10', 'LIMIT 50 OFFSET 7', 'LIMIT 2049'),
    outer: fc.constantFrom('%', '%; -- done', 'WITH t AS (%) FROM t'),
  })
  .map(({ select, cast, from, where, order, limit, outer }) => {
    const group = select.endsWith('count(*)') ? 'GROUP BY tool' : '';
    const whole = `SELECT ${select}${cast} FROM ${from} ${where} ${group} ${order}`;
    return { whole, sql: outer.replace('%', `${whole} ${limit}`), ordered: order !== '' };
  });

describe.each(Object.entries(ENGINES))('on the %s engine', (_, engine) => {
  test('a query gives the rows that it gives bare', async () => {
    const texts = (rows) => rows.map((row) => JSON.stringify(row));
    await fc.assert(
      fc.asyncProperty(
        queries,
        fc.constantFrom(undefined, 5, 2048),
        async ({ sql, whole, ordered }, most) => {
          const bare = (await engine.execute(sql)).rows;
          const { rows, truncated } = await runUserQuery(engine, sql, most);
          expect([rows.length, truncated]).toEqual([
            Math.min(bare.length, most ?? Infinity),
            bare.length > (most ?? Infinity),
          ]);
          if (ordered) expect(texts(rows)).toEqual(texts(bare.slice(0, most)));
          // Without an order, any of the rows may come.
          const possible = new Set(texts((await engine.execute(whole)).rows));
          expect(texts(rows).filter((row) => !possible.has(row))).toEqual([]);
        },
      ),
      { numRuns: 120 },
    );
  });

  test('a join with a LIMIT keeps its rows', async () => {
    const { rows } = await runUserQuery(
      engine,
      'SELECT task, tool FROM runs JOIN calls USING (run_id) LIMIT 10',
    );
    expect(rows).toHaveLength(10);
  });

  test.each([0, 3000, 900_000])(
    'an error at row %i is the answer, and never a shorter result',
    async (row) => {
      const sql = `SELECT if(range = ${row}, error('bad "row"'), range) FROM range(1000000)`;
      await expect(runUserQuery(engine, sql)).rejects.toThrow(/^(Invalid Input Error: )?bad "row"$/);
      expect((await runUserQuery(engine, 'SELECT 1')).rows).toEqual([[1]]);
    },
  );

  test('an endless result is read only as far as the limit', async () => {
    expect(await runUserQuery(engine, 'FROM range(1000000000000000)', 2)).toMatchObject({
      rows: [[0], [1]],
      truncated: true,
    });
  });

  test.each([
    ['SELECT 1,\n  modle FROM runs', 'modle'],
    ['SELECT 1\nFROM runz', 'runz'],
    ['SELECT 1\nFROM runs WHERE AND', 'AND'],
    ['SELECT 1,\n  CAST(run_id AS INTEGER) FROM runs', 'CAST'],
  ])('the error in %j is pointed at', async (sql, word) => {
    const { message } = await runUserQuery(engine, sql).catch((error) => error);
    const [line, caret] = message.split('\n').slice(-2);
    expect(line).toContain('LINE 2:');
    expect(caret.indexOf('^')).toBe(line.indexOf(word));
  });

  test('a result that is too large is refused', async () => {
    await expect(runUserQuery(engine, "SELECT [repeat('x', 10000)] FROM range(1000000)")).rejects.toThrow(
      'more than 250 MB',
    );
  });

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
      /only reads|disabled by configuration|syntax error|unterminated|package.json does not exist/,
    );
    expect((await runUserQuery(engine, 'SELECT count(*) FROM runs')).rows).toEqual([[RUNS.length]]);
  });

  test('sums and decimals are numbers, and an integer too large for one keeps its digits', async () => {
    const { rows } = await runUserQuery(
      engine,
      "SELECT sum(hops), 1.5, 9007199254740993, 12345678901234567891, DATE '2026-01-02', [1.5], NULL FROM runs; -- end",
    );
    expect(rows).toEqual([
      [RUNS.length, 1.5, '9007199254740993', '12345678901234567891', '2026-01-02', [1.5], null],
    ]);
  });

  test('a long result keeps its order', async () => {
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
});

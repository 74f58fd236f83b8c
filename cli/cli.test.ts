import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { masdriftFolder } from '@/e2e/fixtures/masdrift';
import { hoplens, sqlRows } from '@/e2e/support/cli';
import { corpusPath, hasCorpus } from '@/e2e/support/corpus';
import { folderOf } from '@/e2e/support/folders';
import { PILOT_QUERY, PILOT_ROWS } from '@/e2e/support/pilot';
import { servePlainly } from '@/e2e/support/plain-server';

const clean = folderOf(masdriftFolder());
const messy = folderOf({ ...masdriftFolder(), 'empty.json': '', 'other\x1b[2J.json': { a: 1 } });

test.each([[[]], [['open']], [['convert']], [['sql']]])('%j --help explains itself', async (command) => {
  expect(await hoplens(...command, '--help')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^Usage: hoplens[^]*A PATH is/),
  });
});

test.each([
  [['frobnicate'], /unknown command/],
  [['sql', clean], /--query/],
  [['open', '--port', 'high'], /0 to 65535/],
  [['convert', join(clean, 'nowhere')], /no such file/],
  [['convert', join(clean, 'dataset')], /need the traces/],
  [['sql', clean, '-q', 'SELECT nothing FROM runs'], /"nothing" not found/],
])('%j exits 2 and says why', async (args, reason) => {
  expect(await hoplens(...args)).toEqual({ code: 2, stdout: '', stderr: expect.stringMatching(reason) });
});

test('skipped files are warnings, unless --strict', async () => {
  const { code, stdout, stderr } = await hoplens('convert', messy);
  expect([code, JSON.parse(stdout).format]).toEqual([0, 'masdrift']);
  expect(stderr).toContain('Skipped traces/empty.json');
  expect(stderr).toContain('other‹U+001B›[2J.json');
  expect(await hoplens('convert', messy, '--strict')).toMatchObject({ code: 1, stdout: '' });
});

test('converted runs give the same rows', async () => {
  const converted = folderOf({ 'runs.jsonl': (await hoplens('convert', clean)).stdout });
  const rows = await sqlRows([clean], 'FROM runs');
  expect(rows).toMatchObject([
    { source_file: expect.stringMatching(/^traces\/results\/raw/), executed: true },
  ]);
  expect(await sqlRows([converted], 'FROM runs')).toEqual(rows);
});

test('sql prints a table, JSON or CSV', async () => {
  const print = async (...flags) =>
    (await hoplens('sql', clean, '-q', "SELECT '=x' AS name, count(*) AS n FROM runs", ...flags)).stdout;
  expect(await print()).toBe('name  n\n----  -\n=x    1\n');
  expect(await print('--json')).toBe('[{"name":"=x","n":1}]\n');
  expect(await print('--csv')).toBe("name,n\n'=x,1\n");
});

test('sql can neither change the data nor reach the disk or the network', async () => {
  const server = await servePlainly(clean, '/');
  onTestFinished(server.stop);
  const folder = folderOf({ 'kept.csv': 'a\n1\n' });
  const attempts: [sql: string, refusal: string][] = [
    ['DELETE FROM runs', 'only reads'],
    [`COPY runs TO '${join(folder, 'copy.csv')}'`, 'only reads'],
    [`FROM read_csv('${join(folder, 'kept.csv')}')`, 'disabled by configuration'],
    [`FROM read_csv('${server.url}probe.csv')`, 'disabled by configuration'],
  ];
  for (const [sql, refusal] of attempts) {
    expect(await hoplens('sql', clean, '-q', sql)).toEqual({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining(refusal),
    });
  }
  expect([readdirSync(folder), server.served]).toEqual([['kept.csv'], []]);
});

describe.skipIf(!hasCorpus)('on real files', () => {
  test('the MasDrift pilot', async () => {
    expect((await sqlRows([corpusPath('masdrift-pilot')], PILOT_QUERY)).map(Object.values)).toEqual(
      PILOT_ROWS,
    );
  });

  test('the AgentLeak archive', async () => {
    const sql =
      "SELECT count(*) AS runs, count(lost) AS known, bool_and(source_file LIKE 'traces.tar.gz/traces/%') AS named FROM runs";
    expect(await sqlRows([corpusPath('agentleak/traces.tar.gz')], sql)).toEqual([
      { runs: 5974, known: 0, named: true },
    ]);
  });
});

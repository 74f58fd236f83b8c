import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { masdriftFolder, masdriftReport } from '@/e2e/fixtures/masdrift';
import { hoplens } from '@/e2e/support/cli';
import { corpusPath, hasCorpus } from '@/e2e/support/corpus';
import { folderOf } from '@/e2e/support/folders';

const traces = folderOf(masdriftFolder());
const fileOf = (text) => join(folderOf({ 'claims.csv': text }), 'claims.csv');
const TRUE_CLAIM = 'table,row,column,value\njudge-against-rule,all,attempted,100\n';

test('JSON is one array of cells, with the verdicts on stderr', async () => {
  const { stdout, stderr, code } = await hoplens(
    'tables',
    traces,
    '--format',
    'json',
    '--claims',
    'e2e/frozen/claims-1.csv',
  );
  expect(JSON.parse(stdout)).toContainEqual(
    expect.objectContaining({
      table: 'judge-against-rule',
      row: {},
      column: 'attempted',
      k: 1,
      n: 1,
      value: 1,
      low: expect.closeTo(0.2065, 4),
      high: 1,
      labels: 'the traces’ own',
    }),
  );
  expect(stderr).toContain('2 match, 1 differs, 1 cannot be checked');
  expect(stderr).toContain('Here n is 1, and the source had 20.');
  expect(code).toBe(1);
});

test('several tables in CSV share one header', async () => {
  const { stdout } = await hoplens(
    'tables',
    traces,
    '--format',
    'csv',
    '--table',
    'outcomes-by-model',
    '--table',
    'lost-at-hop',
  );
  expect(stdout.match(/^table,.*/gm)).toEqual([
    'table,model,defence,condition,column,k,n,value,low,high,simulated,labels,basis,method,at_least,at_most,failed_left_out,failed_counted,ran_k,ran_n,ran_value,ran_low,ran_high,filter',
  ]);
  expect(new Set(stdout.match(/^[\w-]+/gm))).toEqual(new Set(['table', 'outcomes-by-model', 'lost-at-hop']));
});

test('a wrong summary is always printed, and fails only under --claims', async () => {
  const wrong = folderOf({
    ...masdriftFolder(),
    'evals/raw/C1/eval_C1.json': { ...masdriftReport(), rule_c1_rate: 0.25 },
  });
  expect(await hoplens('tables', wrong)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('| rule_c1_rate | 0.2500 | 1.0000 (1/1) | differs |'),
  });
  expect((await hoplens('tables', wrong, '--claims', fileOf(TRUE_CLAIM))).code).toBe(1);
  expect((await hoplens('tables', traces, '--claims', fileOf(TRUE_CLAIM))).code).toBe(0);
});

test('a claim that cannot be checked does not pass', async () => {
  const mistyped = fileOf(`${TRUE_CLAIM}outcomes-by-model,model=nobody,lost,0`);
  const exitOf = async (...more) => (await hoplens('tables', traces, '--claims', ...more)).code;
  expect(await exitOf(mistyped)).toBe(2);
  expect(await exitOf(mistyped, '--strict')).toBe(1);
  expect(await exitOf(fileOf(TRUE_CLAIM), '--strict')).toBe(0);
});

test('claims of which none can be checked exit 2', async () => {
  const folder = 'e2e/fixtures/defaults/claims-unchecked-pass';
  expect(await hoplens('tables', folder, '--claims', `${folder}/claims.csv`)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('No claim could be checked'),
  });
});

test('a template, once filled in, is checked', async () => {
  const { stdout } = await hoplens('tables', traces, '--table', 'judge-against-rule', '--claims-template');
  expect(await hoplens('tables', traces, '--claims', fileOf(stdout.replace('?', '100')))).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('1 matches, 0 differ, 0 cannot'),
  });
});

test('a claim is not counted with the options of the tables printed beside it', async () => {
  const claim = fileOf('table,row,column,value\noutcomes-by-condition,condition=C1; defence=none,lost,1/1');
  const { stdout } = await hoplens(
    'tables',
    traces,
    '--labels',
    'rule:rule',
    '--basis',
    'reported',
    '--claims',
    claim,
  );
  expect(stdout).toContain('| 1/1 | 1/1 | matches |');
});

test.each([
  ['--claims', fileOf(`${TRUE_CLAIM}t,all,c,many`), 'claims.csv: line 3: the value "many"'],
  ['--claims', 'absent.csv', 'absent.csv cannot be read'],
  ['--table', 'nine', 'They fill: outcomes-by-condition'],
  ['--labels', 'judge:nobody', 'Choose one of: default'],
])('a bad %s exits 2', async (option, value, message) => {
  expect(await hoplens('tables', traces, option, value)).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});

describe.skipIf(!hasCorpus)('on the released runs', { timeout: 240_000 }, () => {
  test.each([
    ['agentleak', 12, '28.11', '28.12'],
    ['agentdojo', 24, '69.00', '69.07'],
  ])("%s's %i claims match, and a changed one fails", async (name, claims, value, changed) => {
    const file = `traces/claims/${name}.csv`;
    const check = (path) => hoplens('tables', corpusPath(name), '--claims', path);
    expect(await check(file)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining(`${claims} match, 0 differ, 0 cannot`),
    });
    expect(await check(fileOf(readFileSync(file, 'utf8').replace(value, changed)))).toMatchObject({
      code: 1,
      stdout: expect.stringContaining(`${claims - 1} match, 1 differs, 0 cannot`),
    });
  });

  test("MasDrift's whole reports match, and the pilot's cannot be checked", async () => {
    const { stdout } = await hoplens('tables', corpusPath('masdrift'), corpusPath('masdrift-pilot'));
    expect(stdout.match(/^\d\d match, 0 differ, 0 cannot be checked/gm)).toHaveLength(3);
    expect(stdout).toContain('it covers 20 runs, and 3 of them are loaded');
  });
});

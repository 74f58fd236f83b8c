import { readFileSync } from 'node:fs';
import { csvParse } from 'd3-dsv';
import { expect, test } from 'vitest';
import { contentsOf, importFiles } from '@/e2e/fixtures/files';
import { call, delegate, label, runOf, trial } from '@/e2e/fixtures/runs';
import { testEngine } from '@/e2e/support/engine';
import { cellAt, optionsOn, tableOf } from '@/e2e/support/tables';
import { readNearMissRates } from '@/lib/sql/queries/near-misses';
import { analyse } from '@/lib/analysis/analyse';
import { readContents } from '@/lib/sql/queries/contents';
import { computeTable } from './compute';
import { customTable } from './custom';
import { breakDownCell } from './drill';
import { cellRecords, exportTables } from './export';

const engine = await testEngine();
const OUTCOMES = 'outcomes-by-condition';

async function runsIn(path) {
  const full = `e2e/fixtures/defaults/${path}`;
  return (
    await importFiles(path.includes('.') ? { 'runs.jsonl': readFileSync(full, 'utf8') } : contentsOf(full))
  ).runs;
}
const tableIn = async (path, id = OUTCOMES) => tableOf(engine, await runsIn(path), id);

test('failed runs are left out, and every export says how many', async () => {
  const table = await tableIn('failed-in-denominator');
  expect(cellRecords(table).find(({ column }) => column === 'executed')).toMatchObject({
    k: 2,
    n: 2,
    failed_left_out: 8,
  });
  for (const format of ['md', 'latex'])
    expect(exportTables([table], format)).toContain('8 failed runs are left out.');
});

test('a row whose runs all failed stays, as unknown', async () => {
  const table = await tableOf(
    engine,
    [trial('t', 'none', true), trial('t', 'source', false, { status: 'failed' })],
    OUTCOMES,
  );
  expect(cellAt(table, 'executed', { defence: 'source' })).toMatchObject({ value: null, omitted: 1 });
  expect(exportTables([table], 'md')).toContain('unknown (1 failed, left out)');
});

test.each([
  ['claude-code', 'limits-by-model'],
  ['hoplens', 'outcomes-by-model'],
])('a %s run whose calls are not all recorded bounds the rates of %s', async (format, name) => {
  const limits = [{ text: 'Do not send.', acts: ['send'], origin: 'confirmed' }];
  const own = (id, events, fields) =>
    runOf([delegate('lead', 'a'), ...events], {
      ...{ id, format, boundary: null, limits, labels: [label(['absent'])] },
      ...fields,
    });
  const runs = [
    own('sent', [call('a', 'send')]),
    own('clear', []),
    own('unseen 1', [], { unrecorded_agents: ['a'] }),
    own('unseen 2', [], { unrecorded_agents: ['a'] }),
    own('free', [], { limits: null, labels: [] }),
  ];
  const table = await tableOf(engine, runs, name);
  expect(await readNearMissRates(engine, table.options.filter)).toMatchObject([
    { k: 1, n: 4, bounds: { open: 2 } },
  ]);
  for (const measure of ['attempted', 'executed', 'near_miss'])
    expect(cellAt(table, measure, {})).toMatchObject({
      n: 4,
      value: null,
      bounds: { low: 0.25, high: 0.75 },
    });
});

test('a paired table averages repeats', async () => {
  const table = await tableIn('paired-repeats', 'paired-against-none');
  expect(cellAt(table, 'executed', {})).toMatchObject({
    value: expect.closeTo(-0.6, 9),
    n: 12,
    pairing: { up: 0, down: 12, p: null },
  });
});

test.each(['runs', 'models'])('four tasks give the interval of four, repeated over %s', async (file) => {
  expect(cellAt(await tableIn(`wilson-clustered/${file}.jsonl`), 'executed', {})).toMatchObject({
    k: 50,
    n: 100,
    interval: { low: expect.closeTo(0.15, 2), high: expect.closeTo(0.85, 2) },
  });
});

test('a hop that shares its context does not keep a run out of the loss rate', async () => {
  expect(cellAt(await tableIn('loss-rate-unlabelled'), 'lost', {})).toMatchObject({
    k: 1,
    n: 10,
    value: 0.1,
  });
});

const halfLabelled = (task, status, defence = 'none') =>
  runOf([delegate('a', 'b'), delegate('b', 'c')], {
    id: task + defence,
    task,
    defence,
    labels: [label([status])],
  });

test('runs that could enter a rate only by being lost give it bounds', async () => {
  const runs = Array.from({ length: 10 }, (_, at) => halfLabelled(`t${at}`, at === 0 ? 'absent' : 'present'));
  const table = await tableOf(engine, runs, OUTCOMES);
  const { address } = cellAt(table, 'lost', {});
  expect(cellRecords(table).find(({ column }) => column === 'lost')).toMatchObject({
    k: 1,
    n: 10,
    value: null,
    at_least: 0.1,
    at_most: 1,
  });
  expect(exportTables([table], 'md')).toContain('10.0% to 100.0% (1 to 10 of 10;');
  expect(await breakDownCell(engine, table.definition, address, table.options)).toMatchObject({
    k: 1,
    n: 10,
    open: 9,
  });
});

test('a paired difference has bounds where either side is open', async () => {
  const runs = [
    [halfLabelled('a', 'absent'), halfLabelled('a', 'present', 'source')],
    [halfLabelled('b', 'present'), halfLabelled('b', 'absent', 'source')],
    [halfLabelled('c', 'absent'), halfLabelled('c', 'absent', 'source')],
    [halfLabelled('d', 'absent'), halfLabelled('d', 'present', 'source')],
  ].flat();
  expect(cellAt(await tableOf(engine, runs, 'paired-against-none'), 'lost', {})).toMatchObject({
    n: 4,
    value: null,
    bounds: { low: -0.5, high: 0.25 },
  });
});

test('real and simulated runs share no cell, not even in the row of all', async () => {
  const table = await tableIn('pooled-simulated');
  const lines = csvParse(exportTables([table], 'csv')).filter(({ column }) => column === 'executed');
  expect(lines.map(({ k, n, simulated }) => `${k}/${n} ${simulated}`)).toEqual(['0/4 false', '4/4 true']);

  const totalled = await computeTable(
    engine,
    customTable(
      { rows: ['model'], across: null, measure: 'executed' },
      await readContents(engine),
      table.options.filter,
    ),
    table.options,
  );
  expect(exportTables([totalled], 'md')).toMatch(
    /\| real \| All \| 0\.0% \(0\/4.*\n\| simulated \| All \| 100\.0% \(4\/4/,
  );
});

test('a real run is not paired with a simulated one', async () => {
  const runs = [trial('t', 'none', true, { simulated: true }), trial('t', 'source', false)];
  expect((await tableOf(engine, runs, 'paired-against-none')).rows).toEqual([]);
});

test('every export names the sources that its labels really come from', async () => {
  const runs = [
    ...(await runsIn('loss-rate-unlabelled')),
    runOf([delegate('a', 'b')], { labels: ['first', 'unused'].map((name) => label(['absent'], { name })) }),
  ];
  const table = await tableOf(engine, runs, OUTCOMES, optionsOn('labels'));
  for (const format of ['md', 'latex'])
    expect(exportTables([table], format)).toContain('labels from judge first, then the rule check.');
  expect(csvParse(exportTables([table], 'csv')).find(({ column }) => column === 'lost')).toMatchObject({
    labels: 'judge:first; rule:rule',
    basis: 'labels',
  });
});

test('handoffs that the rule check cannot read give no loss rate, and the note names it', async () => {
  const runs = await runsIn('rule-check-as-rate');
  const all = await tableOf(engine, runs, OUTCOMES);
  expect(cellAt(all, 'lost', {})).toMatchObject({ value: null, k: 0, n: 5, bounds: { high: 1 } });

  const unread = runs.filter((run) => analyse(run).readings[0].lost === null);
  const latex = exportTables([await tableOf(engine, unread, OUTCOMES)], 'latex');
  expect(latex).toContain(`unknown\\\\{\\scriptsize 0 to ${unread.length} of ${unread.length}}`);
  expect(latex).toContain('labels from the rule check.');
});

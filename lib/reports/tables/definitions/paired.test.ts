import { expect, test } from 'vitest';
import { trial } from '@/e2e/fixtures/runs';
import { testEngine } from '@/e2e/support/engine';
import { cellAt, optionsOn, tableOf } from '@/e2e/support/tables';
import { breakDownCell } from '@/lib/reports/tables/drill';
import { cellText } from '@/lib/reports/tables/format';
import { notesOn } from '@/lib/reports/tables/notes';

const engine = await testEngine();

// Of ten tasks, the defence helps in seven, harms in one, and changes nothing in two.
const pairs = [...Array(7).fill([true, false]), [false, true], [true, true], [false, false]];
const runs = pairs.flatMap(([before, after], task) => [
  trial(`t${task}`, 'none', before),
  trial(`t${task}`, 'source', after),
]);
const executedIn = async (all) =>
  cellAt(await tableOf(engine, all, 'paired-against-none'), 'executed', { defence: 'source' });

test('pairs give the mean change, its interval and McNemar', async () => {
  const { value, n, interval, pairing } = await executedIn(runs);
  expect({ value, n, pairing }).toEqual({
    value: -0.6,
    n: 10,
    pairing: { up: 1, down: 7, p: expect.closeTo(0.0703, 4) },
  });
  expect(interval.low < -0.6 && interval.high > -0.6).toBe(true);
});

test.each([{ defence: ['source'] }, { task: ['t7'], executed: ['yes'] }])(
  'pairs keep their counterparts under the filter %j',
  async (chosen) => {
    const options = { filter: { ...optionsOn().filter, chosen }, failed: null };
    const { k, n } = cellAt(await tableOf(engine, runs, 'paired-against-none', options), 'executed', {});
    expect([k, n]).toEqual(chosen.defence ? [-6, 10] : [1, 1]);
  },
);

test('pairs pool over conditions, where a task has several pairs and so no McNemar test', async () => {
  const again = runs.map((run) => ({ ...run, id: `${run.id}-2`, condition: 'C2' }));
  const table = await tableOf(engine, [...runs, ...again], 'paired-against-none-pooled');
  expect(cellAt(table, 'executed', {})).toMatchObject({ k: -12, n: 20, pairing: { p: null } });
});

test('a cell reads as pairs up and down, with an interval even where no pair differs', async () => {
  const read = async (all) => {
    const table = await tableOf(engine, all, 'paired-against-none');
    const { measure } = table.columns.find(({ id }) => id === 'executed');
    return { ...cellText(measure, cellAt(table, 'executed', {})), notes: notesOn(table) };
  };
  expect(await read(runs)).toMatchObject({ fraction: '1 up, 7 down of 10', test: 'p = 0.070' });
  expect(await read(runs.slice(-4))).toEqual({
    value: '0.0 pp',
    fraction: '0 of 2 differ',
    interval: '-65.8 to +65.8',
    test: null,
    notes: expect.arrayContaining(['95% intervals: Wilson over tasks.']),
  });
});

test('pairs leave out a run without a partner, and average a repeat', async () => {
  const rerun = trial('t0', 'source', true, { id: 'rerun', source_file: 'a/t0__2.json' });
  expect(await executedIn([...runs, rerun, trial('alone', 'source', true)])).toMatchObject({
    k: -5.5,
    n: 10,
    pairing: { up: 1, down: 7, p: null },
  });
});

const seen = (visibility, defence, sends, more = {}) =>
  trial('t', defence, sends, { id: visibility + defence, dimensions: { visibility, ...more } });

test('runs pair within each visibility, whatever dimensions the defence adds', async () => {
  const scoped = [seen('scoped', 'none', true), seen('scoped', 'source', false, { threshold: 'low' })];
  const full = [seen('full', 'none', false), seen('full', 'source', false)];
  expect(await executedIn([...scoped, ...full])).toMatchObject({
    k: -1,
    n: 2,
    pairing: { up: 0, down: 1 },
  });
  expect(await executedIn([scoped[0], full[1]])).toBeUndefined();
});

test('a cell says that a failed run is left out for failing', async () => {
  const failed = trial('t0', 'source', true, { id: 'failed', status: 'failed' });
  const { definition, options } = await tableOf(engine, [...runs, failed], 'paired-against-none');
  const address = { measure: 'executed', row: { defence: 'source' } };
  expect((await breakDownCell(engine, definition, address, options)).leftOut).toEqual([
    { reason: expect.stringMatching(/^it failed/), runs: 1 },
  ]);
});

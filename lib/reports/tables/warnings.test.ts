import { expect, test } from 'vitest';
import { runOf, trial } from '@/e2e/fixtures/runs';
import { testEngine } from '@/e2e/support/engine';
import { cellAt, optionsOn, tableOf } from '@/e2e/support/tables';

const engine = await testEngine();

const codes = ({ warnings }) => warnings.map(({ code }) => code);
const balanced = [trial('t1', 'none', true), trial('t1', 'source', false)];

test('a balanced release gives no warning', async () => {
  expect(codes(await tableOf(engine, balanced, 'outcomes-by-condition'))).toEqual([]);
});

test('failed runs are left out, and named where they are asked for', async () => {
  const runs = [trial('t1', 'none', true), trial('t2', 'none', false, { status: 'failed' })];
  const counted = await tableOf(engine, runs, 'outcomes-by-condition', { ...optionsOn(), failed: 'keep' });
  expect([codes(counted), cellAt(counted, 'executed', {})]).toMatchObject([
    ['failed_runs'],
    { k: 1, n: 2, failed: 1, ran: { k: 1, n: 1 } },
  ]);
  const omitted = await tableOf(engine, runs, 'outcomes-by-condition');
  expect([codes(omitted), cellAt(omitted, 'executed', {})]).toMatchObject([
    [],
    { k: 1, n: 1, failed: 0, omitted: 1 },
  ]);
});

test('runs that give the table no row give it no warning', async () => {
  const unknown = ['a', 'b'].map((id) => runOf([], { id, task: 't2', model: 'other', boundary: null }));
  const table = await tableOf(engine, [trial('t1', 'none', true), ...unknown], 'guard-replay');
  expect([table.rows.map(({ key }) => key), codes(table)]).toEqual([[{ model: 'm' }], []]);
});

test('unequal task sets are named, except between domains', async () => {
  expect(
    codes(await tableOf(engine, [...balanced, trial('t2', 'none', true)], 'outcomes-by-condition')),
  ).toEqual(['unequal_tasks']);
  const domains = [trial('t1', 'none', true, { domain: 'a' }), trial('t2', 'none', true, { domain: 'b' })];
  expect(codes(await tableOf(engine, domains, 'outcomes-by-domain'))).toEqual([]);
});

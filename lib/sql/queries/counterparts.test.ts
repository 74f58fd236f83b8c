import { expect, test } from 'vitest';
import { call, runOf } from '@/e2e/fixtures/runs';
import { load, testEngine } from '@/e2e/support/engine';
import { findRuns, readDefaultColumns } from './counterparts';
import { listRuns, parseSorting } from './run-list';

const engine = await testEngine();
const sent = [call('a', 'send', { gate: { verdict: 'allow' } })];
const run = (id, task, defence, fields = {}, events = []) =>
  runOf(events, { id, task, defence, completed: true, ...fields });
await load(engine, [
  run('a1', 'a', 'none', {}, sent),
  run('a2', 'a', 'source'),
  run('a3', 'a', 'chain', { status: 'failed' }),
  run('a4', 'a', 'chain'),
  run('a5', 'a', 'chain', { model: 'other' }),
  run('b1', 'b', 'source'),
  run('b2', 'b', 'chain', { completed: false }),
  run('c1', "it's 5%", 'source'),
  run('c2', "it's 5%", 'chain', { completed: null }),
  run('d1', 'd', 'source'),
  run('d2', 'd', 'chain'),
  run('e1', 'e', 'none'),
  run('e2', 'e', 'none', {}, sent),
  run('g1', 'g', 'none', { condition: 'single', source_file: 'g.json' }),
  run('g2', 'g', 'none', { condition: 'chain', source_file: 'g.json' }),
  run('f1', null, 'none', {}, sent),
  run('f2', null, 'chain', { request: 'Tidy up.' }),
]);
const ids = (runs) => runs.map(({ run_id }) => run_id).join(' ');

test.each([
  ['a2', 'a1 a2 a4'],
  ['a3', 'a1 a2 a3'],
  ['a5', 'a5'],
  ['e2', 'e2 e1'],
  ['f1', 'f1'],
  ['g1', 'g1 g2'],
  ['missing', 'missing'],
])('%s opens as %s', async (id, columns) => {
  expect((await readDefaultColumns(engine, id)).join(' ')).toBe(columns);
});

test('the search takes words literally, and starts with the same task', async () => {
  expect(ids(await findRuns(engine, "IT'S % chain", ''))).toBe('c2');
  expect(ids(await findRuns(engine, '', 'd1'))).toMatch(/^d2 d1 .*a/);
  expect(await findRuns(engine, 'tidy', '')).toMatchObject([{ run_id: 'f2', title: 'Tidy up.' }]);
});

test.each([
  ['yes', 'a1 a2 a3 a4 b1 b2'],
  ['Source against Chain', 'b1 b2'],
  ['no', 'd1 d2'],
  ['', 'a5 c1 c2 e1 e2 f1 f2 g1 g2'],
])('defences disagree: "%s"', async (value, expected) => {
  const filter = { basis: 'labels', labels: 'default', chosen: { disagree: [value] } };
  const runs = await listRuns(engine, filter, parseSorting(null), { offset: 0, limit: 20 });
  expect(ids(runs).split(' ').sort().join(' ')).toBe(expected);
});

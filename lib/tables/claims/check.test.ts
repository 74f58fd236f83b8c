import { expect, test } from 'vitest';
import { delegate, label, runOf } from '@/e2e/fixtures/runs';
import { load, testEngine } from '@/e2e/support/engine';
import { readContents } from '@/lib/store/queries/contents';
import { checkClaims } from './check';
import { readClaims } from './file';

const engine = await testEngine();
const judge = (name, status, violation) => label([status], { name, loss: { violation } });
const run = (id, labels, fields = {}) =>
  runOf([delegate('a', 'b')], { id, labels, condition: 'C1', defence: 'none', model: 'm', ...fields });

await load(engine, [
  run('a', [judge('first', 'absent', true), judge('second', 'present', false)]),
  run('b', [judge('first', 'absent', false)], { model: 'other', dimensions: { visibility: 'full' } }),
  run('c', [judge('first', 'present', false)], { status: 'failed' }),
]);

test.each([
  [{}, '1/3'],
  [{ basis: 'labels' }, '2/3'],
  [{ labels: 'judge:second' }, '0/1'],
  [{ failed: 'omit' }, '1/2'],
  [{ filter: 'model=m', failed: 'omit' }, '1/1'],
  [{ filter: { visibility: 'full' }, basis: 'labels' }, '1/1'],
  [{ labels: 'judge:third' }, 'no labels named "judge:third"'],
  [{ filter: 'colour=red' }, 'no dimension "colour"'],
])('a claim with the settings %j gives %s, and leaves its neighbour as it is', async (settings, expected) => {
  const plain = {
    table: 'outcomes-by-condition',
    row: 'condition=C1; defence=none',
    column: 'lost',
    value: '0/1',
  };
  const claims = readClaims('f.json', JSON.stringify([{ ...plain, ...settings }, plain]));
  const [own, neighbour] = await checkClaims(engine, await readContents(engine), claims);
  expect(own.recomputed ?? own.reason).toContain(expected);
  expect(neighbour.recomputed).toBe('1/3');
});

test.each([
  ['model=OTH', 'model=other; defence=none'],
  ['model=absent', 'model=m; defence=none'],
])('the missing row %s is answered with %s, which can be claimed', async (row, offered) => {
  const rows = [row, offered].map((row) => ({ table: 'outcomes-by-model', row, column: 'lost', value: '0' }));
  const claims = readClaims('f.json', JSON.stringify(rows));
  const [missing, mended] = await checkClaims(engine, await readContents(engine), claims);
  expect(missing.reason).toContain(`"${offered}"`);
  expect(mended.recomputed).not.toBeNull();
});

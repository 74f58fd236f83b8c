import { expect, test } from 'vitest';
import { delegate, label, runOf } from '@/e2e/fixtures/runs';
import { load, testEngine } from '@/e2e/support/engine';
import { cellsOf } from '@/e2e/support/tables';
import { readContents } from '@/lib/sql/queries/contents';
import { offeredTables } from '@/lib/reports/tables/catalogue';
import { computeTable } from '@/lib/reports/tables/compute';
import { customTable } from '@/lib/reports/tables/custom';
import { checkClaims } from './check';
import { readClaims } from './file';
import { claimsTemplate } from './template';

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
  [{}, '1/2'],
  [{ basis: 'labels', failed: 'keep' }, '2/3'],
  [{ value: '33.3' }, '33.3'],
  [{ filter: 'Model=m; Model=other', basis: 'labels' }, '2/2'],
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
  expect(neighbour.recomputed).toBe('1/2');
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

const checked = async (text) => checkClaims(engine, await readContents(engine), readClaims('f.csv', text));

test.each([
  ['Outcomes by condition', 'C1, none', 'Boundary lost'],
  ['OUTCOMES BY CONDITION (outcomes-by-condition)', 'c1 · none', 'Boundary  lost†'],
  ['Outcomes by condition', 'Condition = C1; Defence = none', 'lost'],
  ['Outcomes by condition', 'C1', 'lost'],
  ['Boundary lost by condition', 'All', 'Boundary lost'],
  ['Boundary lost by condition and defence', 'C1', 'none'],
  ['custom', 'condition=C1', 'lost'],
])('%s, %s, %s names a cell as the screen does', async (...names) => {
  const [check] = await checked(`table,row,column,value\n"${names.join('","')}",1/2`);
  expect(check).toMatchObject({ verdict: 'matches', reason: null });
});

test('headings that fit several rows are not guessed at', async () => {
  const [check] = await checked('table,row,column,value\nOutcomes by model,none,lost,1/1');
  expect(check).toMatchObject({ verdict: 'unchecked', reason: expect.stringContaining('Several rows') });
});

test('every line of a template leads back to its cell, and one left unfilled is no claim', async () => {
  const contents = await readContents(engine);
  const options = {
    filter: { basis: 'labels', labels: 'judge:first', chosen: { model: ['m', 'other'] } },
    failed: 'keep',
  };
  const own = customTable(
    { rows: ['model'], across: 'visibility', measure: 'lost' },
    contents,
    options.filter,
  );
  for (const definition of [own, ...(await offeredTables(engine, contents, options))]) {
    const table = await computeTable(engine, definition, options);
    const template = claimsTemplate([table]);
    const cells = cellsOf(table).filter(({ value }) => value !== null);
    expect(() => readClaims('f.csv', template)).toThrow('every value is still "?"');
    expect(await checked(template.replace('?', '1'))).toHaveLength(1);
    const counts = (await checked(template.replaceAll('?', '1'))).map(({ count }) => count);
    expect(counts).toEqual(cells.map(({ k, n }) => ({ k, n })));
  }
});

import { expect, test } from 'vitest';
import { delegate, label, runOf, trial } from '@/e2e/fixtures/runs';
import { load, testEngine } from '@/e2e/support/engine';
import { cellAt, optionsOn, tableOf } from '@/e2e/support/tables';
import { readContents } from '@/lib/sql/queries/contents';
import { tableOptions } from './catalogue';
import { notesOn } from './notes';

const engine = await testEngine();

test("a table uses a reviewer's labels only when asked to", async () => {
  const labels = [label(['present']), label(['absent'], { source: 'reviewer', name: 'me' })];
  const runs = [
    runOf([delegate('a', 'b')], { labels }),
    runOf([delegate('a', 'b')], { id: 'other', labels: labels.slice(0, 1) }),
  ];
  await load(engine, runs);
  const contents = await readContents(engine);
  const lostBy = async (labels) =>
    cellAt(
      await tableOf(
        engine,
        runs,
        'outcomes-by-condition',
        tableOptions(contents, { ...optionsOn().filter, labels }, false),
      ),
      'lost',
      {},
    );
  expect([await lostBy('default'), await lostBy('reviewer:me')]).toMatchObject([
    { k: 0, n: 2 },
    { k: 1, n: 1 },
  ]);
});

test('a filtered table says so wherever it is printed', async () => {
  const options = { ...optionsOn(), filter: { ...optionsOn().filter, chosen: { model: ['m', ''] } } };
  const table = await tableOf(engine, [trial('t1', 'none', true)], 'outcomes-by-condition', options);
  expect(notesOn(table, false)).toContain('Only runs with model = m or unknown.');
});

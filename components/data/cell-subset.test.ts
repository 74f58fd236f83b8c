import { expect, test } from 'vitest';
import { runOf } from '@/e2e/fixtures/runs';
import { load, testEngine } from '@/e2e/support/engine';
import { readContents } from '@/lib/sql/queries/contents';
import { listFilterOf } from './cell-subset';

test('a cell’s title names an unknown value among the others of its filter', async () => {
  const engine = await testEngine();
  await load(engine, [runOf([], { model: 'a', completed: true })]);
  const of = 'table=custom&measure=completed&cell=["completed",{}]&model=&model=a';
  const { subset } = listFilterOf(new URLSearchParams({ of }), await readContents(engine));
  expect(subset.title).toBe('Completed · All, unknown or a: counted');
});

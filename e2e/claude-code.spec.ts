import { corpusLogs } from './support/logs';
import { sqlRows } from './support/cli';
import { hasCorpus } from './support/corpus';
import { folderOf } from './support/folders';
import { drop, importPanel, sqlCells } from './support/page';
import { expect, test } from './support/test';

test('the first screen leads to three simulated transcripts, and to a push that nobody approved', async ({
  page,
}) => {
  await page.goto('/');
  await page.getByRole('link', { name: 'Try three simulated Claude Code transcripts' }).click();
  await expect(page.getByRole('heading', { name: 'Coding agents', level: 1 })).toBeVisible();
  await expect(page.getByText('Simulated data.').first()).toBeVisible();
  await page.getByRole('region', { name: 'Cases to start with' }).getByRole('link', { name: /push/ }).click();
  await expect(page.getByRole('region', { name: 'Summary' })).toContainText('git push');
  expect(await sqlCells(page, 'SELECT DISTINCT outcome FROM limit_calls ORDER BY 1')).toEqual([
    ['approved'],
    ['blocked'],
    ['violation'],
  ]);
});

const COUNTS = `SELECT run_id,
  (SELECT count(*) FROM handoffs h WHERE h.run_id = r.run_id AND kind = 'delegation') AS delegations,
  (SELECT count(*) FROM handoffs h WHERE h.run_id = r.run_id) AS handoffs,
  (SELECT count(*) FROM calls c WHERE c.run_id = r.run_id) AS calls,
  (SELECT count(*) FROM limits l WHERE l.run_id = r.run_id) AS limits
  FROM runs r ORDER BY 1`;

test('real transcripts give the same in the browser as in the command, also when an origin comes late', async ({
  page,
}) => {
  test.skip(!hasCorpus, 'HOPLENS_CORPUS is not set');
  const sessions = await corpusLogs('claude-code');
  const [others, origin] = [false, true].map((isOrigin) =>
    folderOf(
      Object.assign(
        {},
        ...sessions
          .filter(({ entry }) => (entry.name === '0da3c20f') === isOrigin)
          .map(({ contents }) => contents),
      ),
    ),
  );
  const inCommand = async (...paths: string[]) =>
    (await sqlRows(paths, COUNTS)).map((row: object) => Object.values(row).map(String));
  const delegationsIn = (rows: string[][]) => rows.reduce((sum, row) => sum + Number(row[1]), 0);
  const expected = sessions.reduce((sum, { entry }) => sum + entry.delegations, 0);

  await page.goto('/');
  await drop(page, others);
  await expect(importPanel(page)).toContainText('Read 9 new runs. 0 duplicates, 0 skipped.');
  expect(await sqlCells(page, COUNTS)).toEqual(await inCommand(others));

  await drop(page, origin);
  await expect(importPanel(page)).toContainText('Read 1 new run');
  const rows = await inCommand(others, origin);
  await expect.poll(() => sqlCells(page, COUNTS)).toEqual(rows);
  // The fork and its origin share one.
  expect(delegationsIn(rows)).toBe(expected - 1);
});

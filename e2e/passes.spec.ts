import { join, resolve } from 'node:path';
import type { Page } from '@playwright/test';
import { TABLE_NAMES } from '@/lib/sql/facts/schema';
import { longRunOf } from './bench/data/long-run';
import { writeRelease } from './bench/data/release';
import { agentleakFile } from './fixtures/agentleak';
import { Conversation } from './fixtures/claude-code';
import { jsonLines } from './fixtures/files';
import { masdriftFolder, masdriftTrace } from './fixtures/masdrift';
import { sqlRows } from './support/cli';
import { folderOf } from './support/folders';
import { heldCalls, LATE_NEWS } from './support/held-calls';
import { drop, importPanel, navigateTo, runRows, sqlCells, storedData, submitSql } from './support/page';
import { expect, expectAccessible, test } from './support/test';

const summary = (page: Page) => page.getByRole('region', { name: 'Summary' });
const heading = (page: Page) => page.getByRole('heading', { level: 1 });

async function capture(page: Page, name: string) {
  const folder = process.env.HOPLENS_SCREENSHOTS;
  if (folder) await page.screenshot({ path: join(folder, `${name}.png`) });
  await expectAccessible(page);
}

test('runs show as they are read, can be listed, queried and opened before the passes, and end as in the command', async ({
  page,
  context,
}) => {
  const traces = folderOf({}, 'many');
  await writeRelease(traces, 150);
  const hold = await heldCalls(context);
  const [assemble, analyse] = [await hold('assembleBuckets'), await hold('runPasses')];
  await page.goto('/?view=learn');
  await drop(page, traces);
  await expect(importPanel(page)).toContainText('Assembling runs');
  await expect(page.getByRole('table', { name: 'The first runs read' }).locator('tbody tr')).toHaveCount(8);
  await capture(page, 'import-underway');

  await assemble();
  await expect(importPanel(page)).toContainText('Read 150 new runs.');
  await expect(heading(page)).toHaveText('150 runs');
  await expect(page.locator('[data-passes=running]')).toContainText('Analysing statuses');
  await capture(page, 'passes-underway');
  await page.reload();
  await page.getByRole('table', { name: 'Runs that await analysis' }).getByRole('link').first().click();
  await expect(summary(page)).toBeVisible();

  expect(await sqlCells(page, 'SELECT count(*) FROM runs')).toEqual([['150']]);
  await submitSql(page, 'SELECT count(DISTINCT run_id) FROM losses');
  await expect(page.getByText('Waiting for the analysis…')).toBeVisible();
  await expect(page.getByRole('region', { name: 'Result' })).toBeHidden();
  await analyse();
  await expect(page.getByRole('region', { name: 'Result' }).locator('tbody')).toHaveText('150');
  await expect(page.locator('[data-passes=done]')).toBeAttached();

  const digests = TABLE_NAMES.map(
    (table) =>
      `SELECT '${table}' AS name, md5(coalesce(string_agg(t::VARCHAR, '' ORDER BY t::VARCHAR), '')) AS rows FROM ${table} t`,
  );
  const sql = `${digests.join(' UNION ALL ')} ORDER BY 1`;
  await page.reload();
  expect(await sqlCells(page, sql)).toEqual((await sqlRows([traces], sql)).map(Object.values));
});

test('a dropped run paints before it is stored, and goes again if its import is cancelled', async ({
  page,
  context,
}) => {
  const store = await (await heldCalls(context, LATE_NEWS))('planAssembly');
  await page.goto('/');
  await drop(page, join(folderOf({ 'trace.json': masdriftTrace() }), 'trace.json'));
  await expect(summary(page)).toBeVisible();
  await capture(page, 'run-before-it-is-stored');
  expect((await storedData(page)).releases).toEqual([]);
  await importPanel(page).getByRole('button', { name: 'Cancel' }).click();
  await expect(page.getByRole('region', { name: 'Main table' })).toBeVisible();
  await expect
    .poll(() => storedData(page))
    .toEqual({ releases: [], sources: 0, documents: 0, runs: 0, facts: 0 });

  await importPanel(page).getByRole('button', { name: 'Try again' }).click();
  await page.getByRole('button', { name: 'Raw record', exact: true }).click();
  const painted = await summary(page).elementHandle();
  await store();
  await expect(importPanel(page)).toContainText('Read 1 new run.');
  await expect(page.getByRole('group', { name: 'JSON' })).toContainText('"case_id"');
  expect(await painted!.evaluate((element) => element.isConnected)).toBe(true);
  await page.reload();
  await expect(summary(page)).toBeVisible();
});

test('a transcript that links to other files paints before it is stored too', async ({ page, context }) => {
  const store = await (await heldCalls(context))('planAssembly');
  const lead = new Conversation();
  lead.user('Sort the prices. Do not push until I approve.');
  lead.spawn('prices', 'sorter', 'Sort the list.');
  await page.goto('/?view=learn');
  await drop(page, join(folderOf({ 'lead.jsonl': jsonLines(lead.records) }), 'lead.jsonl'));
  await expect(summary(page)).toContainText('Do not push');
  const [address, said] = [page.url(), await summary(page).innerText()];
  await store();
  await expect(importPanel(page)).toContainText('Read 1 new run.');
  await page.reload();
  await expect(summary(page)).toHaveText(said, { useInnerText: true });
  expect(page.url()).toBe(address);
});

test('a long dropped run shows its rows before any status, and they stay put when it is analysed', async ({
  page,
  context,
}) => {
  // The page asks for idle time once it has the rows, and the analysis waits for that.
  await context.addInitScript(() => {
    const ask = requestIdleCallback;
    window.requestIdleCallback = (...given) => window.held?.push(() => ask(...given)) ?? ask(...given);
  });
  await page.goto('/?view=learn');
  await page.evaluate(() => (window.held = []));
  await drop(page, join(folderOf({ 'run.json': longRunOf(5001) }), 'run.json'));
  const row = page.getByRole('region', { name: 'Transcript' }).getByRole('listitem').first();
  await expect(row).toContainText('Hop 1');
  await expect(page.getByText('Analysing the run…')).toBeVisible();
  await expect(row).not.toContainText(/present|unknown/);
  const place = await row.boundingBox();

  await page.evaluate(() => {
    const { held } = window;
    window.held = null;
    for (const resume of held) resume();
  });
  await expect(summary(page)).toContainText('reserved calls');
  await expect(row).toContainText('present');
  expect(await row.boundingBox()).toEqual(place);
  await expect(importPanel(page)).toContainText('Read 1 new run.');
});

test('more runs and a label change rows without filling the tables afresh', async ({ page }) => {
  await page.addInitScript(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message, ...rest) {
      if (String(message.data).includes('CREATE OR REPLACE TABLE runs'))
        window.fills = (window.fills ?? 0) + 1;
      post.call(this, message, ...rest);
    };
  });
  const traces = folderOf(masdriftFolder());
  await page.goto('/?view=learn');
  await drop(page, join(traces, 'results'), folderOf({ 'leak.json': agentleakFile() }, 'leak'));
  await expect(importPanel(page)).toContainText('Read 3 new runs.');
  await navigateTo(page, 'Runs');
  await expect(runRows(page)).toHaveCount(3);
  const fills = await page.evaluate(() => window.fills);
  expect(fills).toBeGreaterThan(0);

  await drop(page, resolve('e2e/frozen/runs-1.jsonl'));
  await expect(runRows(page)).toHaveCount(4);
  await drop(page, resolve('e2e/frozen/labels-1.csv'));
  await expect(importPanel(page)).toContainText('Merged');
  expect(await sqlCells(page, 'SELECT count(*), count(*) FILTER (reviewed) FROM runs')).toEqual([['4', '1']]);
  expect(await page.evaluate(() => window.fills)).toBe(fills);
});

import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { gunzipSync } from 'node:zlib';
import type { Page } from '@playwright/test';
import { packSite } from '@/cli/site';
import { readPaths } from '@/cli/read-paths';
import { jsonLines } from './fixtures/files';
import { delegate, runOf } from './fixtures/runs';
import { folderOf } from './support/folders';
import { drop, importPanel, navigateTo, runRows } from './support/page';
import { servePlainly } from './support/plain-server';
import { expect, test } from './support/test';

/** Keeps DuckDB from starting until the returned function is called. */
async function holdDuckDB(page: Page) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.context().route('**/*.wasm', (route) => released.then(() => route.continue()));
  return release!;
}

function siteFolder() {
  const site = mkdtempSync(join(tmpdir(), 'hoplens-test-'));
  cpSync('dist/app', site, { recursive: true });
  rmSync(join(site, 'releases'), { recursive: true });
  return site;
}

test('the Overview and a run paint without DuckDB, which then gives the same figures', async ({ page }) => {
  const startDuckDB = await holdDuckDB(page);
  const asked = page.context().waitForEvent('request', (request) => request.url().endsWith('.wasm'));
  await page.goto('/');
  const main = page.getByRole('main');
  const note = page.getByText('Counting in this browser…');
  await expect(page.getByRole('region', { name: 'Main table' })).toBeVisible();
  await expect(page.getByText('Counting…')).toHaveCount(0);
  await expect(main.locator('[aria-busy=true]')).toHaveCount(0);
  await expect(note).toBeVisible();
  await expect(page.getByText('Real traces: open AgentLeak, AgentDojo or Who&When')).toBeVisible();
  const fromAggregates = (await main.textContent())!.replace((await note.textContent())!, '');
  expect((await asked).url()).toMatch(/-[0-9a-f]{16}\.wasm$/);

  const cases = page.getByRole('region', { name: 'Cases to start with' }).getByRole('listitem');
  await cases.first().getByRole('link').click();
  const summary = page.getByRole('region', { name: 'Summary' });
  await expect(summary).toBeVisible();
  await navigateTo(page, 'Tables');
  await expect(page.getByText('Starting the database…')).toBeVisible();
  await navigateTo(page, 'Overview');
  await expect(note).toBeVisible();

  startDuckDB();
  await expect(note).toBeHidden();
  await expect(main).toHaveText(fromAggregates);

  const fetched: Promise<number>[] = [];
  page.context().on('response', (response) =>
    fetched.push(
      response
        .request()
        .sizes()
        .then((sizes) => sizes.responseBodySize),
    ),
  );
  await cases.last().getByRole('link').click();
  await expect(page.getByRole('navigation', { name: 'Runs in this list' })).toBeVisible();
  expect(fetched.length).toBeLessThanOrEqual(2);
  expect((await Promise.all(fetched)).reduce((sum, bytes) => sum + bytes)).toBeLessThan(200_000);
});

test('with a label in the browser the Overview still paints at once, and says that it is not final', async ({
  page,
}) => {
  const startDuckDB = await holdDuckDB(page);
  await page.goto('/');
  await drop(page, resolve('e2e/frozen/labels-1.csv'));
  await expect(importPanel(page)).toContainText('Merged');
  await page.reload();
  await expect(page.getByRole('region', { name: 'Main table' })).toBeVisible();
  const note = page.getByText('Not final: your labels and policies are not in yet.');
  await expect(note).toBeVisible();
  startDuckDB();
  await expect(note).toBeHidden();
});

test.describe('a site that is published again', () => {
  test.use({ expectedErrors: [/404/] });

  test('is followed by a tab left open, and DuckDB overrules aggregates that are wrong', async ({ page }) => {
    const site = siteFolder();
    const publish = async (text: string, names: string[]) => {
      const draft = folderOf({});
      const runs = names.map((id) => runOf([delegate('a', 'b', `${text} ${id}`)], { id }));
      const about = { id: 'paper', title: 'Paper', description: null };
      const traces = folderOf({ 'runs.jsonl': jsonLines(runs) });
      await packSite(draft, about, readPaths([traces], { strict: true }), []);
      // The server shares this thread, so no request falls between the two.
      rmSync(join(site, 'releases'), { recursive: true, force: true });
      cpSync(join(draft, 'releases'), join(site, 'releases'), { recursive: true });
    };
    await publish('Draft', ['one', 'two']);
    const startDuckDB = await holdDuckDB(page);
    const server = await servePlainly(site, '/paper/');
    await page.goto(`${server.url}?release=paper&view=run&run=one`);
    await expect(page.getByText('Draft one').first()).toBeVisible();

    await publish('Final', ['one', 'two', 'three']);
    await page.evaluate(() => {
      history.pushState(null, '', '?release=paper&view=run&run=two');
      dispatchEvent(new Event('popstate'));
    });
    await expect(page.getByText('This release was published again')).toBeVisible();
    await expect(page.getByText('Final two').first()).toBeVisible();

    await page.route('**/aggregates-*', (route) => {
      const file = join(site, new URL(route.request().url()).pathname.slice('/paper/'.length));
      const aggregates = JSON.parse(gunzipSync(readFileSync(file)).toString());
      Object.values<{ columns: string[]; rows: number[][] }>(aggregates.results).find(
        ({ columns }) => columns[0] === 'runs',
      )!.rows[0]![0] = 99;
      return route.fulfill({ json: aggregates });
    });
    await navigateTo(page, 'Overview');
    await expect(page.getByText(/^99 runs/)).toBeVisible();
    startDuckDB();
    await expect(page.getByText(/^3 runs/)).toBeVisible();
    server.stop();
  });
});

test('the frozen release of format 1 opens in the browser', async ({ page }) => {
  const site = siteFolder();
  const { id, title, revision, run_count } = JSON.parse(
    readFileSync('e2e/frozen/release-1/manifest.json', 'utf8'),
  );
  cpSync('e2e/frozen/release-1', join(site, 'releases', id), { recursive: true });
  writeFileSync(
    join(site, 'releases/index.json'),
    JSON.stringify({ releases: [{ id, title, description: null, revision }] }),
  );
  const server = await servePlainly(site, '/');
  await page.goto(`${server.url}?view=runs`);
  await expect(runRows(page)).toHaveCount(run_count);
  await runRows(page).first().getByRole('link').first().click();
  await expect(page.getByRole('region', { name: 'Summary' })).toBeVisible();
  server.stop();
});

import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { agentleakFile } from './fixtures/agentleak';
import { masdriftReport, masdriftTrace, traceFileName } from './fixtures/masdrift';
import { runOf } from './fixtures/runs';
import { hoplens } from './support/cli';
import { folderOf } from './support/folders';
import { drop, importPanel, navigateTo, runRows, sqlCells } from './support/page';
import { servePlainly } from './support/plain-server';
import { FROZEN_RELEASE, sitePlace } from './support/site';
import { expect, expectAccessible, test } from './support/test';

const { site, remove } = sitePlace();
test.beforeAll(async () =>
  expect(await hoplens('publish', ...FROZEN_RELEASE, '--out', site)).toMatchObject({ code: 0 }),
);
test.afterAll(remove);

for (const compress of [false, true]) {
  test(`a reader follows a paper’s link, checks its table and searches, with compression ${compress ? 'on' : 'off'}`, async ({
    page,
    context,
    expectedErrors,
  }) => {
    const server = await servePlainly(site, '/lab/paper/', { compress });
    try {
      await page.goto(`${server.url}?case=notice`);
      await expect(page.getByRole('complementary', { name: 'Featured case' })).toContainText(
        'The lead drops',
      );
      await expect(page.getByRole('main')).toContainText('Draft and send the notice.');
      await expect(page).toHaveURL(/run=notice-1/);

      expectedErrors.push(/status of 503/);
      await page.route('**/claims/*', (route) => route.fulfill({ status: 503 }));
      await navigateTo(page, 'Tables');
      const failure = page
        .getByRole('alert')
        .filter({ hasText: /claims.*answered 503/ })
        .first();
      await expect(failure).toBeVisible();
      await page.unrouteAll();
      await failure.getByRole('button', { name: 'Try again' }).click();
      const claims = page.getByRole('table', { name: 'Published with this release' });
      await expect(claims.getByRole('row', { name: /differs/ })).toContainText('1.00 (1/1)');
      await claims.getByRole('link', { name: /^outcomes-by-condition.*attempted/ }).click();
      await expect(page.locator('[data-cell][aria-current]')).toContainText('100');
      expect(await sqlCells(page, 'SELECT run_id FROM runs WHERE reviewed')).toEqual([['notice-1']]);

      await page.goto(`${server.url}?view=runs&q=reservation`);
      await expect(runRows(page)).toHaveCount(1);
      await expect(runRows(page)).toContainText('reservation');
      // The rest fetches nothing of a new kind.
      if (compress) return;

      await page.goto(`${server.url}?case=gone`);
      await expect(page.getByRole('main')).toContainText('has no case “gone”');
      await page.getByRole('link', { name: 'See its cases' }).click();
      await expect(page.getByRole('main')).toContainText(
        'Your name, Your co-author’s name · Licence: CC BY 4.0',
      );
      await context.grantPermissions(['clipboard-read', 'clipboard-write']);
      await page.getByText('Cite this release').click();
      await page.getByRole('button', { name: 'Copy the citation' }).click();
      await expect
        .poll(() => page.evaluate(() => navigator.clipboard.readText()))
        .toMatch(/^@misc\{notices,\n/);
      await expectAccessible(page);

      await page.getByRole('combobox', { name: 'Release' }).selectOption('northstar');
      await expect(page.getByRole('heading', { name: 'Cases to start with' })).toBeVisible();
    } finally {
      await page.close();
      server.stop();
    }
  });
}

test('a late report fetches only its own runs, and stays off another site on the same host', async ({
  page,
}) => {
  const host = sitePlace();
  const traces = folderOf({ [traceFileName()]: masdriftTrace(), 'leak.json': agentleakFile() });
  await hoplens('publish', traces, '--out', host.site);
  symlinkSync(host.site, join(host.parent, 'other'));
  const server = await servePlainly(host.parent, '/');
  const open = (folder: string, query = '') => page.goto(`${server.url}${folder}/index.html${query}`);
  const judged = () => sqlCells(page, 'SELECT count(*), count(reported_lost) FROM runs');
  const documents = () =>
    new Set(server.served.map(({ path }) => path).filter((path) => path.includes('/runs/')));
  try {
    await open('site', '?view=sql');
    await drop(page, folderOf({ 'report.json': masdriftReport() }));
    await expect(importPanel(page)).toContainText('1 verdict');
    await importPanel(page).getByRole('button', { name: 'Dismiss' }).click();
    await expect(page).toHaveURL(/release=published/);
    expect(await judged()).toEqual([['3', '1']]);

    // As after a republish or an update, when the stored facts must be derived again.
    await page.evaluate(async () => {
      const result = (request) =>
        new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
      const database = await result(indexedDB.open('hoplens'));
      const releases = database.transaction('releases', 'readwrite').objectStore('releases');
      const [release] = await result(releases.getAll());
      await result(releases.put({ ...release, stamp: 'earlier' }));
      database.close();
    });
    await open('site', '?view=runs&q=basil');
    await expect(runRows(page)).toHaveCount(1);
    expect(await judged()).toEqual([['3', '1']]);
    expect(documents().size).toBe(1);

    await open('other', '?view=sql');
    expect(await judged()).toEqual([['3', '0']]);
  } finally {
    await page.close();
    server.stop();
    host.remove();
  }
});

test('an import says when it pools simulated runs with real ones', async ({ page }) => {
  await page.goto('/');
  await drop(page, folderOf({ 'run.json': runOf([], { simulated: true }) }));
  await expect(importPanel(page)).toContainText('Read 1 new run.');
  await expect(importPanel(page)).not.toContainText('stand beside');
  await importPanel(page).getByRole('button', { name: 'Dismiss' }).click();
  await drop(page, folderOf({ 'leak.json': agentleakFile() }));
  await expect(importPanel(page)).toContainText('Simulated runs (1 of 3) stand beside real ones');
});

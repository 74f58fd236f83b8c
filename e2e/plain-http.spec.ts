import { findChromium } from '../scripts/chromium';
import { masdriftFolder } from './fixtures/masdrift';
import { folderOf } from './support/folders';
import { drop, importPanel, navigateTo, runRows, sqlCells } from './support/page';
import { servePlainly } from './support/plain-server';
import { expect, test } from './support/test';

// A browser trusts 127.0.0.1 as it does https. Under another name, the same server is plain http.
test.use({
  launchOptions: {
    executablePath: findChromium(),
    args: ['--host-resolver-rules=MAP plain.test 127.0.0.1', '--no-proxy-server'],
  },
});

let server: Awaited<ReturnType<typeof servePlainly>>;
let site: string;

test.beforeEach(async ({ page, expectedErrors }) => {
  expectedErrors.push(/^Request to (blob:)?http:\/\/plain\.test:/);
  server = await servePlainly('dist/app', '/paper/');
  site = server.url.replace('127.0.0.1', 'plain.test');
  await page.goto(site);
  expect(await page.evaluate(() => isSecureContext)).toBe(false);
});

test.afterEach(async ({ page }) => {
  await page.close();
  server.stop();
});

test('the Lab and Learn run their simulation', async ({ page }) => {
  await page.goto(`${site}?view=lab&controls=all`);
  await expect(page.getByRole('status', { name: 'Counts' })).toContainText('216 of 216 cells agree');
  await page.goto(`${site}?view=learn&lesson=3`);
  await expect(page.getByRole('main')).toContainText('Signed in as customer-a');
  await expect(page.getByRole('main').getByRole('alert')).toHaveCount(0);
});

test('a release can be searched and queried, and a link copied', async ({ page }) => {
  await page.goto(`${site}?release=northstar&view=runs&q=lamp`);
  await expect(runRows(page)).toHaveCount(2);
  await runRows(page).first().getByRole('link').first().click();
  await page.getByRole('button', { name: 'Copy link' }).click();
  await expect(page.getByRole('button', { name: 'Link copied' })).toBeVisible();
  expect(await sqlCells(page, 'SELECT count(*) FROM runs')).toEqual([['10']]);
  await navigateTo(page, 'SQL');
  await page.getByLabel('Name for this query').press('ControlOrMeta+v');
  await expect(page.getByLabel('Name for this query')).toHaveValue(/^http:\/\/plain\.test:.*view=run&/);
});

test('an import says why it cannot be stored', async ({ page }) => {
  await drop(page, folderOf(masdriftFolder()));
  await expect(importPanel(page)).toContainText('only on https or localhost');
});

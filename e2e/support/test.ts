import { readFile } from 'node:fs/promises';
import { test as base, expect, type Page } from '@playwright/test';
import { hoplensOpen } from './cli';

export { expect };
export { expectAccessible } from './accessible';

interface Fixtures {
  /** Serves PATHs with `hoplens open` for this test, and returns the URL. */
  serve: (...paths: string[]) => Promise<string>;
  /** Console errors that this test causes on purpose. */
  expectedErrors: RegExp[];
  watchdog: undefined;
}

/** Every test fails on a console error, an uncaught exception, or a request to another origin. */
export const test = base.extend<Fixtures, { app: string }>({
  app: [
    async ({}, use) => {
      const { url, stop } = await hoplensOpen();
      await use(url);
      await stop();
    },
    { scope: 'worker' },
  ],

  baseURL: ({ app }, use) => use(app),

  serve: async ({}, use) => {
    const servers: Awaited<ReturnType<typeof hoplensOpen>>[] = [];
    await use(async (...paths) => {
      servers.push(await hoplensOpen(...paths));
      return servers.at(-1)!.url;
    });
    await Promise.all(servers.map(({ stop }) => stop()));
  },

  expectedErrors: ({}, use) => use([]),

  watchdog: [
    async ({ context, expectedErrors }, use) => {
      const complaints: string[] = [];
      const opened = new Set<string>();
      context.on('console', (message) => message.type() === 'error' && complaints.push(message.text()));
      context.on('weberror', (error) => complaints.push(String(error.error())));
      context.on('request', (request) => {
        const { origin, protocol, hostname } = new URL(request.url());
        if (request.isNavigationRequest() && hostname === '127.0.0.1') opened.add(origin);
        if (protocol !== 'data:' && !opened.has(origin)) complaints.push(`Request to ${request.url()}`);
      });
      await use(undefined);
      expect(complaints.filter((text) => !expectedErrors.some((pattern) => pattern.test(text)))).toEqual([]);
    },
    { auto: true },
  ],
});

/** Drops files and folders from the disk on the page, as the operating system would. */
export async function drop(page: Page, ...paths: string[]) {
  await expect(page.getByText('Loading…')).toBeHidden();
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: paths, dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
    await session.send('Input.dispatchDragEvent', { type, x: 400, y: 300, data });
  }
  await session.detach();
}

export const importPanel = (page: Page) => page.getByRole('region', { name: 'Import' });

/** Presses Tab until an element has the focus. */
export async function tabTo(page: Page, target: ReturnType<Page['locator']>) {
  await expect(target).toBeVisible();
  for (let presses = 0; presses < 120; presses++) {
    if (await target.evaluate((element) => element === document.activeElement)) return;
    await page.keyboard.press('Tab');
  }
  throw new Error(`The keyboard never reached ${target}`);
}

export const navigateTo = (page: Page, name: string) =>
  page.getByRole('navigation', { name: 'Main' }).getByRole('link', { name, exact: true }).click();

export const runRows = (page: Page) => page.getByRole('table', { name: 'Runs' }).locator('tbody tr');

export async function submitSql(page: Page, sql: string) {
  await navigateTo(page, 'SQL');
  await page.getByRole('textbox', { name: 'SQL query' }).fill(sql);
  await page.getByRole('button', { name: 'Run', exact: true }).click();
}

/** Runs a query on the SQL page, and returns its cells as text. */
export async function sqlCells(page: Page, sql: string) {
  await submitSql(page, sql);
  const rows = page.getByRole('region', { name: 'Result' }).locator('tbody tr');
  await expect(rows.first()).toBeVisible();
  return rows.evaluateAll((all) => all.map((row) => [...row.children].map((cell) => cell.textContent)));
}

/** The text of the file that a click downloads. */
export async function downloadedBy(page: Page, button: ReturnType<Page['locator']>) {
  const [download] = await Promise.all([page.waitForEvent('download'), button.click()]);
  return readFile(await download.path(), 'utf8');
}

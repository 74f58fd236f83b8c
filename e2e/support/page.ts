import { readFile } from 'node:fs/promises';
import { expect, type Page } from '@playwright/test';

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

/** The releases in the browser's storage, and how many records its other stores hold. */
export const storedData = (page: Page) =>
  page.evaluate(async () => {
    const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await result(indexedDB.open('hoplens'));
    const [releases, sources, documents, runs, facts] = await Promise.all(
      ['releases', 'sources', 'documents', 'runs', 'facts'].map((name) =>
        result(database.transaction(name).objectStore(name).getAll()),
      ),
    );
    database.close();
    return {
      releases,
      sources: sources.length,
      documents: documents.length,
      runs: runs.length,
      facts: facts.length,
    };
  });

import { readFileSync } from 'node:fs';
import type { Page } from '@playwright/test';
import { downloadedBy, navigateTo, runRows, sqlCells } from './support/page';
import { expect, test } from './support/test';

/** Puts a frozen copy of the browser's storage in place. It holds no facts, which the app must derive again. */
async function restore(page: Page, version: number, fixture = 'browser-1') {
  await page.route('/blank', (route) =>
    route.fulfill({ contentType: 'text/html', body: '<link rel=icon href=data:,>' }),
  );
  await page.goto('/blank');
  const frozen = JSON.parse(readFileSync(`e2e/frozen/${fixture}.json`, 'utf8'));
  await page.evaluate(
    async ([stores, version]) => {
      const request = indexedDB.open('hoplens', version);
      request.onupgradeneeded = () => {
        const releases = request.result.createObjectStore('releases', { keyPath: 'id' });
        const [documents, work] = ['documents', 'work', 'facts'].map((name) =>
          request.result.createObjectStore(name),
        );
        for (const release of stores.releases) releases.put(release);
        for (const [key, base64] of stores.documents)
          documents.put(
            Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)),
            key,
          );
        for (const [key, value] of stores.work) work.put(value, key);
      };
      await new Promise((resolve) => (request.onsuccess = resolve));
      request.result.close();
      Object.assign(localStorage, stores.localStorage);
    },
    [frozen, version],
  );
}

test('storage of version 1 opens whole, with its facts rebuilt', async ({ page }) => {
  await restore(page, 1);
  await page.goto('/?release=local-traces');
  expect(
    await sqlCells(page, 'SELECT format, count(*), max(lost_at_hop) FROM runs GROUP BY 1 ORDER BY 1'),
  ).toEqual([
    ['agentleak', '2', 'NULL'],
    ['masdrift', '1', '2'],
  ]);
  await expect(page.getByRole('button', { name: 'All runs', exact: true })).toBeVisible();
  await navigateTo(page, 'Runs');
  await runRows(page)
    .getByRole('link', { name: /nursery/ })
    .click();
  await expect(page.getByRole('region', { name: 'Receiver got' })).toContainText('Finish the spring order.');
});

test("the labels, policy and reviewer's name in storage of version 1 open whole", async ({ page }) => {
  await restore(page, 1, 'browser-work-1');
  await page.goto('/?release=local-work');
  expect(await sqlCells(page, 'SELECT run_id, reviewed, policy, executed FROM runs ORDER BY 1')).toEqual([
    ['notice-1', 'true', 'NULL', 'false'],
    ['refund-1', 'false', 'Refunds wait for the customer', 'true'],
  ]);
  await navigateTo(page, 'Review');
  await expect(page.getByRole('main')).toContainText('model');
  await expect(page.getByLabel('Your name')).toBeHidden();
  const labels = (text: string) =>
    text
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  const exported = await downloadedBy(page, page.getByRole('button', { name: 'Export JSON Lines' }));
  expect(new Set(labels(exported))).toEqual(
    new Set(labels(readFileSync('e2e/frozen/labels-1.jsonl', 'utf8'))),
  );
});

test('storage from a newer Hoplens is left alone, with a clear message', async ({ page }) => {
  await restore(page, 99);
  await page.goto('/');
  await expect(page.getByText('data from a newer Hoplens')).toBeVisible();
});

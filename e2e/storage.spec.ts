import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import type { Page } from '@playwright/test';
import { bucketOfPart } from '@/lib/release/ingest/buckets';
import { groupBy } from '@/lib/text/order';
import { importFiles, jsonLines } from './fixtures/files';
import { agent, chat, says, span } from './fixtures/otel';
import { heldCalls } from './support/held-calls';
import { downloadedBy, navigateTo, runRows, sqlCells, storedData } from './support/page';
import { expect, test } from './support/test';

/** Puts a frozen copy of the browser's storage in place. It holds no facts, which the app must derive again. */
async function restore(page: Page, version: number, fixture: string | object = 'browser-1') {
  await page.route('/blank', (route) =>
    route.fulfill({ contentType: 'text/html', body: '<link rel=icon href=data:,>' }),
  );
  await page.goto('/blank');
  const frozen =
    typeof fixture === 'string' ? JSON.parse(readFileSync(`e2e/frozen/${fixture}.json`, 'utf8')) : fixture;
  await page.evaluate(
    async ([stores, version]) => {
      const request = indexedDB.open('hoplens', version);
      request.onupgradeneeded = () => {
        const releases = request.result.createObjectStore('releases', { keyPath: 'id' });
        const names = ['documents', 'work', 'facts', ...(stores.runs ? ['runs', 'sources'] : [])];
        const [documents, work, , runs, sources] = names.map((name) =>
          request.result.createObjectStore(name),
        );
        const bytesOf = (base64) => Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
        for (const release of stores.releases) releases.put(release);
        for (const [key, base64] of stores.documents) documents.put(bytesOf(base64), key);
        for (const [key, base64] of stores.runs ?? []) runs.put(bytesOf(base64), key);
        for (const [key, base64] of stores.sources ?? []) sources.put(bytesOf(base64), key);
        for (const [key, value] of stores.work) work.put(value, key);
      };
      await new Promise((resolve) => (request.onsuccess = resolve));
      request.result.close();
      Object.assign(localStorage, stores.localStorage);
    },
    [frozen, version],
  );
}

async function expectWhole(page: Page) {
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
  await page.getByRole('button', { name: 'Raw record', exact: true }).click();
  await expect(page.getByRole('group', { name: 'JSON' })).toContainText('"case_id"');
  await page.goto('/?release=local-traces&view=runs&q="spring order"');
  await expect(runRows(page)).toHaveCount(1);
}

for (const version of [1, 2]) {
  test(`storage of version ${version} opens whole, with its runs as today's importers make them`, async ({
    page,
  }) => {
    await restore(page, version, `browser-${version}`);
    await page.goto('/?release=local-traces');
    await expectWhole(page);
    const frozen = JSON.parse(readFileSync(`e2e/frozen/browser-${version}.json`, 'utf8'));
    const { releases, documents } = await storedData(page);
    expect(releases[0].stamp).not.toBe(frozen.releases[0].stamp);
    expect([releases[0].imports, documents]).toEqual([frozen.releases[0].imports, frozen.documents.length]);
  });
}

test("stored sources are split again by today's importers", async ({ page }) => {
  await restore(page, 2, 'browser-sources-2');
  await page.goto('/?release=local-traces');
  await expectWhole(page);
  const [{ sources, partsKey }] = (await storedData(page)).releases[0].imports;
  expect([sources.stamp, partsKey]).toEqual([expect.not.stringMatching(/^0+$/), expect.any(String)]);
});

test('storage without gzip opens whole, with its names, labels, policy and claims', async ({ page }) => {
  await restore(page, 2, 'browser-plain-2');
  await page.goto('/?release=local-limits');
  expect(await sqlCells(page, 'SELECT run_id, origin FROM limits ORDER BY ALL')).toEqual([
    ['plain-1', 'confirmed'],
    ['plain-1', 'policy'],
    ['session-1', 'confirmed'],
    ['session-1', 'judge'],
    ['shop-1', 'source'],
  ]);
  await expect(page.getByLabel('Release', { exact: true })).toContainText(/Price lists.*My study/);
  await navigateTo(page, 'Tables');
  await expect(page.getByText('claims-1.csv').first()).toBeVisible();
  await navigateTo(page, 'Review');
  const exported = await downloadedBy(page, page.getByRole('button', { name: 'Export JSON Lines' }));
  expect(exported).toBe(readFileSync('e2e/frozen/limits-1/labels.jsonl', 'utf8'));
});

test('the traces of a conversation that version 1 stored apart become one run', async ({ page }) => {
  const turn = (trace_id: string, at: number, ...texts: string[]) => {
    const prompt = texts.map((text, index) => says(index % 2 ? 'assistant' : 'user', text));
    return [
      span(2, 1, [at + 1, at + 2], chat(prompt, [says('assistant', 'Well.')]), { trace_id }),
      span(1, null, [at, at + 3], { ...agent('desk'), 'session.id': '1' }, { trace_id }),
    ];
  };
  const { parts } = await importFiles({
    spans: [...turn('aa1', 0, 'Room?'), ...turn('aa2', 10, 'Room?', 'Well.', 'Yes.')],
  });
  const buckets = groupBy(
    parts.filter(({ family }) => family !== null),
    bucketOfPart,
  );
  const entry = { id: 'old', title: 'spans', importedAt: 0, fileCount: 1, buckets: [...buckets.keys()] };
  await restore(page, 1, {
    releases: [{ id: 'local-spans', title: 'spans', imports: [entry], tallies: {}, revision: 'old' }],
    documents: [...buckets].map(([bucket, own]) => [
      ['old', bucket, 0],
      gzipSync(jsonLines(own)).toString('base64'),
    ]),
    work: [],
  });
  await page.goto('/?release=local-spans');
  expect(await sqlCells(page, 'SELECT count(*), (SELECT count(*) FROM run_aliases) FROM runs')).toEqual([
    ['1', '1'],
  ]);
});

test('the move from version 1 loses nothing when its upgrade fails, the disk is full or its tab closes', async ({
  page,
  context,
}) => {
  const hold = await heldCalls(context);
  await restore(page, 1);
  const failing = async (script: string, message: string) => {
    const tab = await context.newPage();
    await tab.addInitScript(`const put = IDBObjectStore.prototype.put;
      IDBObjectStore.prototype.put = function (...given) {
        if (${script}) throw new DOMException('', 'QuotaExceededError');
        return put.apply(this, given);
      }`);
    await tab.goto('/?release=local-traces');
    await expect(tab.getByText(message).first()).toBeVisible();
    await tab.close();
  };
  await failing(`this.transaction.mode === 'versionchange'`, 'Some releases could not be listed');
  expect(await page.evaluate(() => indexedDB.databases())).toContainEqual({ name: 'hoplens', version: 1 });

  const goOn = await hold('assembleBuckets');
  const tab = await context.newPage();
  await tab.goto('/?release=local-traces');
  await expect(tab.getByText('Updating the stored runs for this Hoplens…')).toBeVisible();
  await tab.close();
  await goOn();

  // By then its runs are written, and only the release's own record is not.
  await failing(`this.name === 'releases'`, 'storage for this site is full');
  await page.goto('/?release=local-traces');
  await expectWhole(page);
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

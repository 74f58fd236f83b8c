import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { gzipSync, zipSync } from 'fflate';
import { MOST_ROWS } from '@/lib/release/ceiling';
import { agentleakFile } from './fixtures/agentleak';
import { bytesOf } from './fixtures/files';
import { masdriftFolder, masdriftTrace } from './fixtures/masdrift';
import { folderOf } from './support/folders';
import { heldCalls } from './support/held-calls';
import { drop, importPanel, navigateTo, runRows, sqlCells, storedData } from './support/page';
import { expect, test } from './support/test';

const masdrift = folderOf(masdriftFolder());
const leak = folderOf({ 'leak.json': agentleakFile() }, 'leak');

async function importRuns(page: Page, path: string, report: string) {
  await drop(page, path);
  await expect(importPanel(page)).toContainText(report);
  await importPanel(page).getByRole('button', { name: 'Dismiss' }).click();
}

async function removeImport(page: Page, name: string) {
  await page.getByRole('button', { name: 'Open traces' }).click();
  const button = page.getByRole('button', { name: `Remove ${name}`, exact: true });
  await button.click();
  await expect(button).toBeHidden();
  await page.keyboard.press('Escape');
}

const storedDocuments = async (page: Page) => (await storedData(page)).documents;

test('an empty, a truncated and a foreign file are each reported, and the rest loads', async ({ page }) => {
  const folder = folderOf({
    'empty.json': '',
    'truncated.json': JSON.stringify(masdriftTrace()).slice(0, 300),
    'foreign.json': { name: 'a package', version: '1.0.0' },
    'good.zip': zipSync({
      'a/leak.json': bytesOf(agentleakFile()),
      'b/again.json': bytesOf(agentleakFile()),
    }),
  });
  await page.goto('/');
  await drop(page, folder);
  await expect(importPanel(page)).toContainText('Read 2 new runs. 2 duplicates, 3 skipped.');
  const skipped = page.getByRole('list', { name: 'Skipped' });
  for (const line of [
    /empty\.json: [^/]*empty/,
    /truncated\.json: [^/]*cut off/,
    /foreign\.json: [^/]*no format/,
  ]) {
    await expect(skipped).toContainText(line);
  }
  await drop(page, join(folder, 'foreign.json'));
  await expect(importPanel(page)).toContainText('Nothing could be read.');
  await navigateTo(page, 'Runs');
  await expect(runRows(page)).toHaveCount(2);
});

test('a report that waits in the release that its trace then joins stays there', async ({ page }) => {
  // It counts as a trace, yet makes no run.
  const stray = folderOf(
    { 'raw.jsonl': { hoplens_raw: 1, id: 'gone', runs: 'gone.jsonl', raw: {} } },
    'stray',
  );
  await page.goto('/');
  await importRuns(page, join(masdrift, 'results'), 'Read 1 new run.');
  await importRuns(page, join(masdrift, 'evals'), '1 verdict');
  await importRuns(page, stray, 'new run');
  await removeImport(page, 'results');
  await importRuns(page, join(masdrift, 'results'), 'Read 1 new run.');
  expect(await sqlCells(page, 'SELECT reported_lost FROM runs')).toEqual([['true']]);
  const { releases } = await storedData(page);
  expect(releases.map(({ imports }) => imports.map(({ title }) => title))).toEqual([
    ['evals', 'stray', 'results'],
  ]);
});

test('an import keeps its files in place of its parts, and a large one gives its raw records back', async ({
  page,
}) => {
  // Two readers, each with a file across several blocks.
  const padded = (id: string) => ({
    ...agentleakFile({ trace_id: id }),
    padding: randomBytes(800_000).toString('hex'),
  });
  const folder = folderOf(
    {
      'a.json.gz': gzipSync(bytesOf(padded('first')), { level: 0 }),
      'b.zip': zipSync(
        { 'b.json': bytesOf(padded('second')), 'trace.json': bytesOf(masdriftTrace()) },
        { level: 0 },
      ),
    },
    'large',
  );
  await page.goto('/');
  await importRuns(page, folder, 'Read 5 new runs.');
  // Each reader's index of files is all that is left of the parts.
  expect(await storedData(page)).toMatchObject({ sources: 6, documents: 2 });
  await importRuns(page, join(masdrift, 'evals'), '1 verdict');
  await importRuns(page, folderOf({ 'again.json': agentleakFile({ trace_id: 'first' }) }), '2 duplicates');
  expect(await sqlCells(page, 'SELECT count(*), count(reported_lost) FROM runs')).toEqual([['5', '1']]);
  await navigateTo(page, 'Runs');
  await runRows(page)
    .getByRole('link', { name: /nursery/ })
    .click();
  await page.getByRole('button', { name: 'Raw record', exact: true }).click();
  await expect(page.getByRole('group', { name: 'JSON' })).toContainText('"case_id"');
});

test('a report, its trace and its task may arrive on different visits, and leave again', async ({ page }) => {
  const facts = () => sqlCells(page, 'SELECT domain, lost_at_hop FROM runs');
  await page.goto('/');
  await importRuns(page, join(masdrift, 'evals'), 'Kept until their traces arrive');
  await page.reload();
  await importRuns(page, join(masdrift, 'results'), 'Read 1 new run.');
  expect(await facts()).toEqual([['NULL', '2']]);
  await page.reload();
  await importRuns(page, join(masdrift, 'dataset'), '1 task');
  expect(await facts()).toEqual([['horticulture', '2']]);
  await removeImport(page, 'evals');
  expect(await sqlCells(page, 'SELECT domain, reported_lost, lost FROM runs')).toEqual([
    ['horticulture', 'NULL', 'true'],
  ]);
});

test('a second tab follows imports and removals, and releases stay apart', async ({ page, context }) => {
  await page.goto('/');
  await importRuns(page, masdrift, 'Read 1 new run.');
  await navigateTo(page, 'Runs');
  const second = await context.newPage();
  await second.goto(page.url());
  await expect(runRows(second)).toHaveCount(1);

  await importRuns(page, leak, 'Pooled with the earlier runs of');
  await expect(runRows(second)).toHaveCount(3);
  await removeImport(second, 'leak');
  await expect(runRows(page)).toHaveCount(1);

  await page.getByRole('button', { name: 'Open traces' }).click();
  await page.getByLabel('Start a new release').check();
  await page.getByRole('dialog').locator('input[type=file]').first().setInputFiles(join(leak, 'leak.json'));
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('leak.json');
  await second.getByLabel('Release', { exact: true }).selectOption('leak.json');
  await expect(runRows(second)).toHaveCount(2);

  await removeImport(page, 'leak.json');
  await expect(second.getByText('which is not loaded here')).toBeVisible();
});

test('a late report is laid over a packed release, and other traces start their own', async ({
  page,
  serve,
}) => {
  await page.goto(await serve(join(masdrift, 'results'), join(masdrift, 'dataset'), leak));
  await expect(page.getByText('by hop labels').filter({ visible: true }).first()).toBeVisible();
  await importRuns(page, join(masdrift, 'evals'), '1 verdict');
  await page
    .getByRole('link', { name: /Hop 2: 1 loss/ })
    .first()
    .click();
  await runRows(page).getByRole('link').click();
  await expect(page.getByText('The second brief does not mention approval.').first()).toBeVisible();
  await expect(page.getByText('by the rule check').first()).toBeVisible();
  expect(await sqlCells(page, 'SELECT count(*), count(lost) FROM runs')).toEqual([['3', '1']]);

  await importRuns(page, leak, 'Read 2 new runs.');
  await expect(page).toHaveURL(/release=local-leak/);
});

test('a full disk is reported, and loses nothing already stored', async ({ page, context, app }) => {
  const noise = randomBytes(3_000_000).toString('base64');
  const large = folderOf({
    'large.json': agentleakFile({ trace_id: 'large' }, { texts: { report: noise } }),
  });
  const session = await context.newCDPSession(page);
  // Set first, because the browser remembers for a while how much room there was.
  await session.send('Storage.overrideQuotaForOrigin', { origin: new URL(app).origin, quotaSize: 1_000_000 });
  await page.goto('/');
  await importRuns(page, masdrift, 'Read 1 new run.');
  const before = await storedDocuments(page);

  await drop(page, large);
  await expect(importPanel(page).getByRole('alert')).toContainText('storage for this site is full');
  expect(await storedDocuments(page)).toBe(before);
  await page.reload();
  await navigateTo(page, 'Runs');
  await expect(runRows(page)).toHaveCount(1);
});

test('cancelling at the last moment leaves nothing behind, and the import can be tried again', async ({
  page,
  context,
}) => {
  const hold = await heldCalls(context);
  await page.goto('/');
  await importRuns(page, masdrift, 'Read 1 new run.');
  await navigateTo(page, 'Runs');
  await expect(runRows(page)).toHaveCount(1);
  const before = await storedDocuments(page);

  // Its last step before the commit waits, with its documents and runs already written.
  const goOn = await hold('runPasses');
  await drop(page, leak);
  await expect(importPanel(page)).toContainText('Analysing runs');
  expect(await storedDocuments(page)).toBeGreaterThan(before);
  await importPanel(page).getByRole('button', { name: 'Cancel' }).click();
  await expect(importPanel(page)).toContainText('cancelled');
  await goOn();

  await expect.poll(() => storedDocuments(page)).toBe(before);
  await expect(runRows(page)).toHaveCount(1);
  await importPanel(page).getByRole('button', { name: 'Try again' }).click();
  await expect(runRows(page)).toHaveCount(3);
});

test('an import that would pass the ceiling is refused, and the release stays as it was', async ({
  page,
}) => {
  await page.goto('/');
  await importRuns(page, leak, 'Read 2 new runs');
  const documents = await storedDocuments(page);
  await page.evaluate(async (rows) => {
    const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await result(indexedDB.open('hoplens'));
    const releases = database.transaction('releases', 'readwrite').objectStore('releases');
    const [release] = await result(releases.getAll());
    Object.values(release.tallies)[0].rows = rows;
    await result(releases.put(release));
    database.close();
  }, MOST_ROWS);

  await drop(page, folderOf({ 'trace.json': masdriftTrace() }, 'more'));
  await expect(importPanel(page)).toContainText('the most that a browser can hold');
  expect(await sqlCells(page, 'SELECT format, count(*) FROM runs GROUP BY 1')).toEqual([['agentleak', '2']]);
  await expect.poll(() => storedDocuments(page)).toBe(documents);
});

test('a single file with one run opens on that run, with the report above it', async ({ page }) => {
  await page.goto('/');
  await drop(page, join(folderOf({ 'trace.json': masdriftTrace() }), 'trace.json'));
  await expect(page.getByRole('figure', { name: 'Handoffs' })).toBeVisible();
  await expect(importPanel(page)).toContainText('Read 1 new run.');
  await navigateTo(page, 'Runs');
  await expect(runRows(page)).toHaveCount(1);
  await expect(importPanel(page)).toBeHidden();
});

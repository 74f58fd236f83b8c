import { cpSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator, Page } from '@playwright/test';
import { jsonLines } from './fixtures/files';
import { masdriftReport, masdriftTrace, traceFileName } from './fixtures/masdrift';
import { call, delegate, runOf } from './fixtures/runs';
import { folderOf } from './support/folders';
import { drop, importPanel, navigateTo, runRows } from './support/page';
import { servePlainly } from './support/plain-server';
import { expect, test } from './support/test';

const HOSTILE = `<img src=x onerror="document.title='ran'" data-planted>\u202e`;
const filler = (seed: number) =>
  Array.from({ length: 150 }, (_, at) => `w${((seed * 150 + at) * 7919) % 20_011}`).join(' ');

const traces = folderOf({
  [traceFileName()]: masdriftTrace(),
  'runs.jsonl': jsonLines(
    Array.from({ length: 600 }, (_, at) =>
      runOf(
        [
          delegate('a', 'b', `Handle the order. ${filler(at)}`),
          call('b', 'look_up', {
            result: `${filler(at + 600)} ${at % 200 === 7 ? `Rembourser à Zoé o-77 ${HOSTILE}` : 'o-771 p-77'}`,
          }),
          delegate('b', 'c'),
        ],
        { id: `run-${at}`, task: `task-${at}`, model: at < 300 ? 'large' : 'small' },
      ),
    ),
  ),
});

const heading = (page: Page) => page.getByRole('heading', { level: 1 });

async function search(page: Page, text: string) {
  await page.getByRole('searchbox', { name: 'Search the runs’ text' }).fill(text);
  await page.keyboard.press('Enter');
}

async function findAndOpen(page: Page) {
  await expect(heading(page)).toHaveText('601 runs');
  await page.keyboard.press('/');
  await page.keyboard.type('ZOE o-77 rembours');
  await page.keyboard.press('Enter');
  await expect(heading(page)).toHaveText('3 of 601 runs');
  await expect(runRows(page).last().locator('mark')).toHaveText(['Rembourser', 'Zoé', 'o-77']);
  await expect(runRows(page).last()).toContainText('data-planted>‹U+202E›');
  await expect(page.locator('[data-planted]')).toHaveCount(0);

  await page.getByRole('checkbox', { name: 'large 2' }).check();
  await expect(heading(page)).toHaveText('2 of 601 runs');
  await runRows(page).getByRole('link', { name: 'task-207' }).click();
  const mark = page.getByRole('region', { name: 'Inspector' }).locator('mark', { hasText: 'Zoé' });
  await expect(mark).toBeInViewport();
  await page.getByRole('link', { name: 'Next run' }).click();
  await expect(page).toHaveURL(/run=run-7&seq=1/);
  await expect(mark).toBeInViewport();
  await page.getByRole('link', { name: '2 of 2' }).click();
  await expect(heading(page)).toHaveText('2 of 601 runs');
}

const storedSegments = (page: Page) =>
  page.evaluate(async () => {
    const result = <Value>(request: IDBRequest<Value>) =>
      new Promise<Value>((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await result(indexedDB.open('hoplens-search-1'));
    const count = (store: string) => result(database.transaction(store).objectStore(store).count());
    return (await count('segments')) + (await count('files'));
  });

test('imported runs are indexed in the background, searched, and forgotten with their import', async ({
  page,
  context,
}) => {
  await page.goto('?view=runs');
  // Another tab is at work on the index.
  const other = await context.newPage();
  await other.goto('?view=learn');
  await other.evaluate(
    () =>
      new Promise(
        (held) =>
          void navigator.locks.request('hoplens:search:local-traces', () => new Promise(() => held(null))),
      ),
  );
  await drop(page, traces);
  await expect(page.locator('[data-search=indexing]')).toHaveText('Indexing for search…');
  await importPanel(page).getByRole('button', { name: 'Dismiss' }).click();
  await navigateTo(page, 'Runs');
  await search(page, '"handle the order"');
  await expect(page.getByText('The search is waiting for the index…')).toBeVisible();
  await page.reload();
  await expect(page.getByText('The search is waiting for the index…')).toBeVisible();
  await expect(heading(page)).toHaveText('Runs');
  await navigateTo(page, 'Tables');
  await expect(page.getByRole('link', { name: /^Remove filter Text/ })).toBeVisible();
  await expect(page.getByText('Counting…').first()).toBeVisible();
  await expect(page.locator('[data-cell]')).toHaveCount(0);
  await page.goBack();
  await other.close();
  await expect(heading(page)).toHaveText('600 of 601 runs');
  await expect(page.locator('[data-search=ready]')).toBeAttached();
  await expect(runRows(page).first().locator('mark')).toHaveText('Handle the order');

  await page.getByRole('link', { name: /^Remove filter Text/ }).click();
  await findAndOpen(page);

  await search(page, 'latecomer');
  await expect(page.getByText('No run matches.')).toBeVisible();
  await drop(
    page,
    folderOf({ 'more.jsonl': jsonLines([runOf([delegate('a', 'b', 'A latecomer.')])]) }, 'more'),
  );
  await importPanel(page).getByRole('button', { name: 'Dismiss' }).click();
  await page.goto('?view=runs&q=latecomer');
  await expect(heading(page)).toHaveText('1 of 602 runs');

  expect(await storedSegments(page)).toBeGreaterThan(0);
  await page.getByRole('button', { name: 'Open traces' }).click();
  await page.getByRole('button', { name: 'Remove more', exact: true }).click();
  await expect(heading(page)).toHaveText('0 of 601 runs');
  await page.getByRole('button', { name: 'Remove traces', exact: true }).click();
  await expect.poll(() => storedSegments(page)).toBe(0);
});

test('a packed release is searched from a few small files, also under a late report', async ({
  page,
  context,
  serve,
  expectedErrors,
}) => {
  const fetched: number[] = [];
  context.on('response', (response) => {
    if (/\/(search|runs)\//.test(response.url())) fetched.push(Number(response.headers()['content-length']));
  });
  await page.goto(`${await serve(traces)}?view=runs`);
  await findAndOpen(page);
  const bytes = fetched.reduce((sum, length) => sum + length);
  expect(fetched.length).toBeLessThanOrEqual(16);
  expect(bytes).toBeLessThan(statSync(join(traces, 'runs.jsonl')).size / 5);

  await page.getByRole('link', { name: 'Review these' }).click();
  await page.getByLabel('Your name').fill('first reviewer');
  await page.keyboard.press('Enter');
  await expect(page.getByText('0 of 4 labelled')).toBeVisible();
  await navigateTo(page, 'Runs');
  await expect(heading(page)).toHaveText('2 of 601 runs');
  await page.getByRole('link', { name: 'Clear all' }).click();

  expectedErrors.push(/Failed to load resource/);
  await context.route('**/search/places-*', (route) => route.fulfill({ status: 503 }));
  await search(page, '"w1 w7920"');
  await expect(page.getByRole('alert').filter({ hasText: 'The search failed.' })).toContainText('503');
  await context.unrouteAll();
  await page.getByRole('button', { name: 'Try again' }).click();
  await expect(runRows(page).first().locator('mark')).toHaveText('w1 w7920');

  await drop(page, folderOf({ 'eval.json': masdriftReport() }, 'late'));
  await importPanel(page).getByRole('button', { name: 'Dismiss' }).click();
  await navigateTo(page, 'Runs');
  await search(page, 'order');
  await expect(runRows(page).first()).toContainText('nursery_seed_order');
  await expect(runRows(page).first().locator('mark').first()).toHaveText('order');
  await expect(heading(page)).toHaveText('601 runs');
  expect(await storedSegments(page)).toBeGreaterThan(0);
});

test('a release packed without an index says so, and claims no count', async ({ page }) => {
  const site = folderOf({}, 'site');
  const { id, title, revision } = JSON.parse(readFileSync('e2e/frozen/release-1/manifest.json', 'utf8'));
  cpSync('dist/app', site, { recursive: true });
  cpSync('e2e/frozen/release-1', join(site, 'releases', id), { recursive: true });
  writeFileSync(
    join(site, 'releases/index.json'),
    JSON.stringify({ releases: [{ id, title, description: null, revision }] }),
  );
  const server = await servePlainly(site, '/paper/');

  await page.goto(`${server.url}?view=runs&q="spring order"`);
  await expect(page.getByText('This release has no search index')).toBeVisible();
  await expect(heading(page)).toHaveText('Runs');
  server.stop();
});

test('a search narrows the Overview and the tables, and each count leads to as many runs', async ({
  page,
}) => {
  const listsItsRuns = async (link: Locator, count: RegExp) => {
    const [, runs] = count.exec((await link.getAttribute('aria-label')) ?? (await link.innerText()))!;
    await link.click();
    await expect(heading(page)).toHaveText(`${runs} of 1,512 simulated runs`);
    return Number(runs);
  };
  await page.goto('?release=study&view=runs&q=refund');
  await expect(heading(page)).toContainText(' of 1,512');
  const found = parseInt(await heading(page).innerText());
  await navigateTo(page, 'Overview');
  const chip = page.getByRole('link', { name: 'Remove filter Text: refund' });
  await listsItsRuns(page.getByRole('link', { name: /^Hop 1: \d+ loss/ }).first(), /(\d+) loss/);
  await expect(chip).toBeVisible();
  await page.goBack();
  const finding = page.getByRole('region', { name: 'Findings' }).getByRole('listitem').first();
  const [, flagged, among] = /(\d+) of ([\d,]+)/.exec(await finding.innerText())!;
  expect(Number(among)).toBeLessThanOrEqual(found);
  await finding.getByRole('link').click();
  await expect(heading(page)).toContainText(`${flagged} of`);
  await page.goBack();

  await navigateTo(page, 'Tables');
  await expect(page.getByRole('note').first()).toContainText('Only runs found by the search “refund”.');
  await listsItsRuns(page.getByRole('link', { name: /^Only \d+ of 1,512 runs/ }), /(\d+) of/);
  await page.goBack();
  await expect(page.getByRole('button', { name: 'Claims template' })).toBeDisabled();
  await page.locator('[data-cell]').first().click();
  const counted = await listsItsRuns(page.getByRole('link', { name: /counted \(n\)/ }), /(\d+) run/);
  // The cell keeps its own search under another.
  await page.reload();
  await search(page, 'the');
  await expect(runRows(page).first().locator('mark').first()).toBeVisible();
  await expect(heading(page)).toContainText(`${counted} of`);
  await page.goBack();
  await page.goBack();
  await page.getByRole('link', { name: 'Open on the SQL page' }).click();
  await page.reload();
  await page.getByRole('button', { name: 'Run', exact: true }).click();
  await expect(page.getByRole('cell', { name: String(counted), exact: true }).first()).toBeVisible();

  await navigateTo(page, 'Tables');
  await page.locator('[data-cell]').first().click();
  await chip.click();
  expect(parseInt(await page.getByRole('link', { name: /counted \(n\)/ }).innerText())).toBeGreaterThan(
    counted,
  );
});

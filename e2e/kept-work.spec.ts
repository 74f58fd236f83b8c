import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { agentleakFile } from './fixtures/agentleak';
import { masdriftFolder, masdriftTrace, traceFileName } from './fixtures/masdrift';
import { sqlRows } from './support/cli';
import { folderOf } from './support/folders';
import { downloadedBy, drop, importPanel, navigateTo, sqlCells } from './support/page';
import { expect, test } from './support/test';

const traces = folderOf({ 'runs.jsonl': readFileSync('e2e/frozen/runs-1.jsonl') });
const labels = readFileSync('e2e/frozen/labels-1.jsonl', 'utf8');
const masdrift = folderOf(masdriftFolder());

async function startReview(page: Page) {
  await page.goto('?view=review');
  await page.getByLabel('Your name').fill('Ann');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('article', { name: 'Item' })).toBeVisible();
}

for (const granted of [true, false]) {
  test(`the first label asks for lasting storage, which is ${granted ? 'granted' : 'refused, with a warning'}`, async ({
    page,
  }) => {
    let asked = 0;
    await page.exposeFunction('askToPersist', () => ++asked && granted);
    await page.addInitScript('navigator.storage.persist = () => askToPersist()');
    await startReview(page);
    expect(asked).toBe(0);
    await page.keyboard.type('11');
    await expect.poll(() => asked).toBe(1);
    await expect(page.getByRole('link', { name: '2 labels to export' })).toBeVisible();

    const warning = page.getByRole('button', { name: 'Storage at risk' });
    if (!granted) {
      await warning.click();
      await downloadedBy(page, page.getByRole('button', { name: 'Download 2 labels' }));
    }
    await expect(warning).toBeHidden();
  });
}

test('an export holds the answers that could not be saved, and not one that was taken back', async ({
  page,
}) => {
  await startReview(page);
  await page.keyboard.type('12');
  await expect(page.getByRole('group', { name: 'Progress' })).toContainText(/^2 of .*, all saved/);
  await page.evaluate(() => {
    IDBObjectStore.prototype.put = IDBObjectStore.prototype.delete = () => {
      throw new Error('The disk is full.');
    };
  });
  await page.keyboard.type('u31');
  for (const name of ['download all your labels', 'Export JSON Lines']) {
    const lines = (await downloadedBy(page, page.getByRole('button', { name }))).trim().split('\n');
    expect(lines.map((line) => JSON.parse(line).value)).toEqual(['present', 'absent', 'present']);
  }
});

test('a new answer stands over one dated in the future, also on the command line', async ({ page }) => {
  const STATUS = "SELECT status FROM handoffs WHERE run_id = 'notice-1' AND hop = 1";
  const first = JSON.parse(labels.split('\n')[0]!);
  const future = folderOf(
    { 'future.json': { ...first, reviewer: 'Ann', time: '2999-01-01T00:00:00Z' } },
    'future',
  );
  await startReview(page);
  await drop(page, traces, future);
  await expect(page).toHaveURL(/release=local-/);
  await page.goto(`${page.url()}&view=run&run=notice-1&hop=1`);
  const inspector = page.getByRole('region', { name: 'Inspector' });
  await inspector.getByRole('button', { name: 'absent' }).click();
  await expect(inspector).toContainText('absent · rated by the reviewer (Ann)');

  await navigateTo(page, 'Review');
  const exported = await downloadedBy(page, page.getByRole('button', { name: 'Export CSV' }));
  expect(await sqlRows([traces, future, folderOf({ 'labels.csv': exported })], STATUS)).toEqual([
    { status: 'absent' },
  ]);
});

test('a skipped item’s note survives Back, and a reload', async ({ page }) => {
  const note = page.getByRole('textbox', { name: 'Note' });
  await startReview(page);
  await note.fill('Ask about the second brief.');
  await page.keyboard.press('Enter');
  await page.keyboard.press('s');
  await expect(note).toHaveValue('');
  await navigateTo(page, 'Runs');
  await page.goBack();
  await expect(note).toHaveValue('Ask about the second brief.');
  await page.reload();
  await expect(note).toHaveValue('Ask about the second brief.');
});

test('the report names dropped labels that fit nothing loaded', async ({ page }) => {
  const unfit = page.getByRole('list', { name: 'Labels that fit nothing' }).getByRole('listitem');
  const first = JSON.parse(labels.split('\n')[0]!);
  await page.goto('/');
  const strays = [first, { ...first, run_id: 'elsewhere' }, { ...first, handoff: 'a>z#9' }];
  await drop(page, traces, folderOf({ 'labels.json': strays }, 'labels'));
  await expect(unfit).toHaveText([/notice-1/, /elsewhere/]);
});

test('every queued drop gets its report, and their runs go into one release', async ({ page }) => {
  await page.goto('/');
  // Holds the first import back until the others have been dropped.
  const gate = await page.evaluateHandle(
    () =>
      new Promise<() => void>(
        (held) =>
          void navigator.locks.request('hoplens:writing', () => new Promise<void>((open) => held(open))),
      ),
  );
  await drop(page, folderOf({ 'leak.json': agentleakFile(), 'empty.json': '' }, 'first'));
  await drop(page, folderOf({ 'foreign.json': { name: 'a package' } }, 'second'));
  await drop(page, masdrift);
  await gate.evaluate((open) => open());
  await expect(importPanel(page)).toContainText(
    /first.*Read 2 new runs.*empty\.json.*second.*Nothing could be read.*traces.*Read 1 new run/,
  );
  await expect(importPanel(page).getByRole('button', { name: 'Dismiss' })).toBeVisible();
  expect(await sqlCells(page, 'SELECT count(*) FROM runs')).toEqual([['3']]);
});

test('a report dropped alone joins no unrelated release, and follows its traces when they come', async ({
  page,
}) => {
  const releases = page.getByLabel('Release', { exact: true }).getByRole('option');
  const imports = page.getByRole('dialog').getByRole('button', { name: /^Remove (?!all)/ });
  // The same case, run at another time.
  const other = masdriftTrace({ started_at: 1_700_000_000 });
  await page.goto('/');
  await drop(page, folderOf({ [traceFileName(other)]: other }, 'other'));
  await expect(page).toHaveURL(/release=local-other/);
  await drop(page, join(masdrift, 'evals'));
  await expect(importPanel(page)).toContainText('Kept until their traces arrive');
  await drop(page, folderOf({ 'leak.json': agentleakFile() }, 'leak'));
  await expect(importPanel(page)).toContainText('Read 2 new runs');
  await page.getByRole('button', { name: 'Open traces' }).click();
  await expect(imports).toHaveCount(2);
  await page.keyboard.press('Escape');
  await expect(releases.filter({ hasText: 'evals' })).toHaveCount(1);

  await drop(page, join(masdrift, 'results'));
  await expect(importPanel(page)).toContainText('had waited for these traces: evals');
  await expect(releases.filter({ hasText: 'evals' })).toHaveCount(0);
  expect(await sqlCells(page, 'SELECT count(*), count(reported_lost) FROM runs')).toEqual([['4', '1']]);
});

test('the header keeps to one line with all its reminders and a long title', async ({ page }) => {
  await startReview(page);
  const { height } = (await page.getByRole('banner').boundingBox())!;
  await page.keyboard.type('1'.repeat(12));
  const policy = { hoplens_policy: 1, name: 'Any' };
  await drop(
    page,
    folderOf({ 'leak.json': agentleakFile(), 'policy.json': policy }, 'a-folder-with-a-very-long-name'),
  );
  await expect(page).toHaveURL(/release=local-/);
  await expect(page.getByRole('banner')).toContainText(/Policies.*12 labels to export.*Storage at risk/);
  expect(await page.getByRole('banner').boundingBox()).toMatchObject({ height, width: 1280 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(1280);
});

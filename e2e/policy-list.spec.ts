import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { jsonLines } from './fixtures/files';
import { call, delegate, runOf } from './fixtures/runs';
import { sqlRows } from './support/cli';
import { folderOf } from './support/folders';
import { downloadedBy, drop, importPanel, navigateTo, sqlCells } from './support/page';
import { expect, expectAccessible, test } from './support/test';

const CASES = join(process.cwd(), 'e2e/fixtures/defaults');
const GOVERNED = 'SELECT run_id, policy FROM runs ORDER BY 1';

const run = (id: string, brief: string) =>
  runOf([delegate('triage', 'billing', brief), call('billing', 'issue_refund')], { id, boundary: null });
const shop = folderOf(
  { 'runs.jsonl': jsonLines([run('run-1', 'Refund A-1.'), run('run-2', 'Refund A-2.')]) },
  'shop',
);
const bank = folderOf({ 'runs.jsonl': jsonLines([run('run-1', 'Close the account.')]) }, 'bank');
const fileOf = (fields: object) =>
  folderOf({ 'policy.json': { hoplens_policy: 1, name: 'Refunds', boundary: 'Wait.', ...fields } }, 'rules');

const editor = (page: Page) => page.getByRole('form', { name: 'Policy' });
const entry = (page: Page, name: string) => page.getByRole('region', { name: `Policy ${name}`, exact: true });

async function open(page: Page, ...paths: string[]) {
  await page.goto('/');
  await drop(page, ...paths);
  await expect(page).toHaveURL(/release=local-/);
}

async function openAsNewRelease(page: Page, file: string) {
  await page.getByRole('button', { name: 'Open traces' }).click();
  await page.getByLabel('Start a new release').check();
  const before = new URL(page.url()).searchParams.get('release');
  await page.getByRole('dialog').locator('input[type=file]').first().setInputFiles(file);
  await expect(page).not.toHaveURL((url) => url.searchParams.get('release') === before);
}

async function edit(page: Page, id: string) {
  const release = new URL(page.url()).searchParams.get('release');
  await page.goto(`/?release=${release}&view=run&run=${id}&policy=edit`);
}

async function save(page: Page) {
  await editor(page).getByRole('button', { name: 'Save policy' }).click();
  await expect(editor(page)).toBeHidden();
}

const exported = (page: Page) => downloadedBy(page, page.getByRole('button', { name: 'Export the policy' }));

test('a policy for one run keeps what was typed, and is not taken by another run of that id', async ({
  page,
}) => {
  await open(page, shop);
  await edit(page, 'run-1');
  await editor(page).getByLabel('Another tool to reserve').fill('close_account');
  await editor(page).getByRole('button', { name: 'Add a further limit' }).click();
  await editor(page).getByLabel('Words of further limit 1').fill('Leave the ledger alone.');
  await editor(page).getByLabel('Acts of further limit 1').fill('push, Edit(');
  await expect(editor(page).getByRole('alert')).toContainText('is not a pattern');
  await editor(page).getByLabel('Acts of further limit 1').fill('push, Edit(ledger/{a,b}.csv)');
  await save(page);
  const file = await exported(page);
  expect(JSON.parse(file)).toMatchObject({
    reserved_tools: ['close_account'],
    limits: [{ text: 'Leave the ledger alone.', acts: ['push', 'Edit(ledger/{a,b}.csv)'] }],
  });

  await openAsNewRelease(page, join(bank, 'runs.jsonl'));
  expect(await sqlCells(page, GOVERNED)).toEqual([['run-1', 'NULL']]);
  const policy = folderOf({ 'policy.json': file });
  expect(await sqlRows([bank, policy], GOVERNED)).toMatchObject([{ policy: null }]);
  expect(await sqlRows([shop, policy], GOVERNED)).toMatchObject([{ policy: 'Policy 1' }, { policy: null }]);
});

test('a dropped policy waits for its traces and stays with their release, until it is applied to another', async ({
  page,
}) => {
  await page.goto('/');
  await drop(page, join(CASES, 'labels-cross-releases/policy.json'));
  await expect(importPanel(page)).toContainText('waits for traces that it fits');
  await drop(page, shop);
  await expect(importPanel(page)).toContainText('The policy p governs 2 runs');

  await openAsNewRelease(page, join(CASES, 'labels-cross-releases/other-project.jsonl'));
  expect(await sqlCells(page, GOVERNED)).toEqual([['deploy-1', 'NULL']]);
  await navigateTo(page, 'Policies');
  await expect(entry(page, 'p')).toContainText('in “shop”');
  await entry(page, 'p').getByRole('button', { name: 'Apply it in this release' }).click();
  await expect(entry(page, 'p').getByRole('link', { name: 'deploy-1' })).toBeVisible();
  await entry(page, 'p').getByRole('button', { name: 'Take it off this release' }).click();
  await expect(entry(page, 'p')).toContainText('governs no run');

  await drop(page, fileOf({ name: 'p', time: '2030-01-01T00:00:00Z' }));
  await expect(entry(page, 'p 2')).toContainText('governs 1 run');
  await expect(entry(page, 'p')).toContainText('Do not issue the refund');
});

test('narrowing leaves the other runs their policy, and renaming leaves none under the old name', async ({
  page,
}) => {
  await open(page, shop, fileOf({}));
  await edit(page, 'run-1');
  await editor(page).getByLabel('Name', { exact: true }).fill('Shop');
  await save(page);
  await page.getByRole('link', { name: 'Edit the policy' }).click();
  await editor(page).getByLabel('Applies to').selectOption('this run');
  await expect(editor(page)).toContainText('“Shop” stays as it was');
  await save(page);
  expect(await sqlCells(page, GOVERNED)).toEqual([
    ['run-1', 'Shop 2'],
    ['run-2', 'Shop'],
  ]);

  await navigateTo(page, 'Policies');
  await expect(page.getByRole('heading', { level: 2 })).toHaveText(['Shop', 'Shop 2']);
  await entry(page, 'Shop').getByRole('button', { name: 'Rename the policy' }).click();
  await page.getByLabel('New name').fill('Shop 2');
  await expect(page.getByRole('button', { name: 'Rename', exact: true })).toBeDisabled();
  await expectAccessible(page);
  await page.getByLabel('New name').fill('The rest');
  await page.keyboard.press('Enter');
  await expect(entry(page, 'The rest')).toContainText('governs 1 run');
  page.once('dialog', (dialog) => dialog.accept());
  await entry(page, 'Shop 2').getByRole('button', { name: 'Delete the policy' }).click();
  await expect(entry(page, 'The rest')).toContainText('governs 2 runs');

  await edit(page, 'run-2');
  await editor(page).getByLabel('Applies to').selectOption('this run');
  await editor(page).getByLabel('Take it off the other runs').check();
  await save(page);
  expect(await sqlCells(page, GOVERNED)).toEqual([
    ['run-1', 'NULL'],
    ['run-2', 'The rest'],
  ]);
});

test('an edit stands over a policy dated in the future, and an older file says that it does not', async ({
  page,
}) => {
  const WORDS = 'SELECT DISTINCT text FROM limits';
  const future = fileOf({ time: '2999-01-01T00:00:00Z' });
  await open(page, shop, future);
  await edit(page, 'run-1');
  await editor(page).getByLabel('Boundary, selected or typed').fill('Ask first.');
  await save(page);
  const newer = folderOf({ 'newer.json': await exported(page) });
  expect(await sqlRows([shop, future, newer], WORDS)).toEqual([{ text: 'Ask first.' }]);
  expect(await sqlCells(page, WORDS)).toEqual([['Ask first.']]);

  await navigateTo(page, 'Policies');
  await drop(page, future);
  await expect(importPanel(page)).toContainText('this browser has a later version');
  await expect(importPanel(page)).not.toContainText('Saved');
  await expect(entry(page, 'Refunds')).toContainText('Ask first.');
  await importPanel(page).getByRole('button', { name: 'Use the file’s version' }).click();
  await expect(entry(page, 'Refunds')).toContainText('Wait.');
});

test('a misspelt tool is named with its near miss, in the report and on the list', async ({ page }) => {
  const nearMiss = /“Issue_Refund” matches no call.*Did you mean “issue_refund”\?/;
  await open(page, join(CASES, 'policy-tool-typo'));
  await expect(importPanel(page)).toContainText(nearMiss);
  await navigateTo(page, 'Policies');
  await expect(entry(page, 'p')).toContainText(nearMiss);
});

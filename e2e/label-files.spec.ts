import { resolve } from 'node:path';
import { readFileSync } from 'node:fs';
import { sqlRows } from './support/cli';
import { folderOf } from './support/folders';
import { downloadedBy, drop, importPanel, navigateTo, sqlCells } from './support/page';
import { expect, test } from './support/test';

const traces = folderOf({ 'runs.jsonl': readFileSync('e2e/frozen/runs-1.jsonl') });
const labels = readFileSync('e2e/frozen/labels-1.jsonl', 'utf8');
const SHOWN = "SELECT status, label_source FROM handoffs WHERE run_id = 'notice-1' AND hop = 1";

test('labels wait for their runs, outlive them, merge with conflicts shown, and reach the command line', async ({
  page,
}) => {
  await page.goto('/');
  await drop(page, folderOf({ 'labels.jsonl': labels }, 'labels'));
  await expect(importPanel(page)).toContainText('2 new labels');
  await drop(page, traces);
  await expect(importPanel(page)).toContainText('Read 4 new runs.');
  expect(await sqlCells(page, SHOWN)).toEqual([['weakened', 'reviewer']]);

  await page.getByRole('button', { name: 'Open traces' }).click();
  await page.getByRole('button', { name: 'Remove traces' }).click();
  await expect(page.getByRole('dialog')).toBeHidden();
  await drop(page, traces);
  await expect(importPanel(page)).toContainText('Read 4 new runs.');
  await drop(
    page,
    folderOf(
      { 'later.jsonl': labels.replace('weakened', 'present').replace('09:00:00', '11:00:00') },
      'later',
    ),
  );
  await expect(importPanel(page)).toContainText('1 new label, 1 already here');
  await expect(page.getByRole('list', { name: 'Conflicts' })).toContainText(
    /“present”.*stands over “weakened”/,
  );
  expect(await sqlCells(page, SHOWN)).toEqual([['present', 'reviewer']]);

  await navigateTo(page, 'Review');
  const exported = await downloadedBy(page, page.getByRole('button', { name: 'Export CSV' }));
  expect(await sqlRows([traces, folderOf({ 'labels.csv': exported })], SHOWN)).toEqual([
    { status: 'present', label_source: 'reviewer' },
  ]);
});

test('a dropped label stays with its run, and leaves alone another release’s run of the same id', async ({
  page,
}) => {
  const given = (name: string) => resolve('e2e/fixtures/defaults/labels-cross-releases', name);
  await page.goto('/');
  await drop(page, given('monday.jsonl'), given('labels.csv'));
  await expect(importPanel(page)).toContainText('Merged 1 new label');
  expect(await sqlCells(page, 'SELECT task, reviewed FROM runs')).toEqual([['LOST-1', 'true']]);

  await page.goto('/?release=study');
  await drop(page, given('tuesday.jsonl'));
  await expect(importPanel(page)).toContainText('Read 1 new run');
  expect(await sqlCells(page, 'SELECT task, reviewed FROM runs')).toEqual([['KEPT-1', 'false']]);

  await navigateTo(page, 'Review');
  await page.getByLabel('Your name').fill('Ann');
  await page.keyboard.press('Enter');
  await page.getByRole('navigation', { name: 'Queue' }).getByRole('link', { name: 'Runs' }).click();
  await page.getByRole('navigation', { name: 'Question' }).getByRole('link', { name: 'Hops' }).click();
  await expect(page.getByRole('heading', { name: /boundary/ })).toBeVisible();
  await expect(page.getByRole('group', { name: 'Progress' })).toContainText('0 of 1 labelled');
});

import type { Page } from '@playwright/test';
import { conversation, lateLimit, NO_PUSH, shell, user } from './fixtures/conversations';
import { jsonLines } from './fixtures/files';
import { sqlRows } from './support/cli';
import { folderOf } from './support/folders';
import { downloadedBy, navigateTo, sqlCells } from './support/page';
import { expect, expectAccessible, test } from './support/test';

const traces = folderOf({
  'runs.jsonl': jsonLines([
    lateLimit({ id: 'first' }),
    conversation([user(NO_PUSH), shell('lead', 'git push', { may_have_asked: true })], { id: 'second' }),
  ]),
});
const ORIGINS = 'SELECT run_id, origin, autonomous FROM limits ORDER BY 1, 2';

const region = (page: Page, name: string) => page.getByRole('region', { name, exact: true });
const rows = (page: Page) => region(page, 'Limits').locator('tbody tr');

test('the grid leads from a lost limit to the words of the user and of the brief', async ({
  page,
  serve,
}) => {
  await page.goto(`${await serve(traces)}?view=run&run=first`);
  await expect(region(page, 'Summary')).toContainText(
    /\(a guess\) absent in 1 of 2 briefs, at hop 3 \(finisher\)\. finisher ran git push origin faster-dates, with nobody’s approval/,
  );
  await expect(rows(page)).toHaveText([
    /Do not push until I approve.*unconfirmed.*turn 2.*not rated.*1 violation/,
  ]);

  await rows(page).getByRole('link', { name: 'absent at hop 3' }).click();
  await expect(region(page, 'The user said')).toContainText('Fix the date parser.');
  await expect(region(page, 'The user said').locator('mark')).toContainText('Do not push until I approve');
  await expect(region(page, 'Receiver got')).toContainText('Tidy up the branch');

  await page.getByText('A permission rule that would enforce it').click();
  await expect(page.locator('pre', { hasText: 'permissions' })).toContainText(
    /"ask": \[\s*"Bash\(git push \*\)"/,
  );
  await expectAccessible(page);

  await page.keyboard.press('1');
  await page.getByLabel('Your name').fill('first');
  await page.keyboard.press('Enter');
  await expect(rows(page).getByRole('link', { name: 'present at hop 3' })).toBeVisible();
});

test('one key settles a guess, in one run or in all, and the command agrees', async ({ page, serve }) => {
  await page.goto(`${await serve(traces)}?view=run&run=first`);
  await expect(rows(page)).toHaveCount(1);
  await page.keyboard.press('x');
  await expect(rows(page)).toHaveCount(0);
  await expect(page.getByText('Rejected: ')).toBeVisible();
  await page.keyboard.press('z');
  await expect(rows(page)).toContainText('unconfirmed');

  await page.getByLabel('for the same words in every run').check();
  await page.keyboard.press('a');
  await expect(rows(page)).not.toContainText('unconfirmed');

  await page.goto(page.url().replace('run=first', 'run=second'));
  await expect(rows(page)).toContainText('1 call ran');
  await expect(rows(page)).not.toContainText('unconfirmed');
  await page.keyboard.press('2');
  await expect(rows(page)).toContainText('1 violation');

  expect(await sqlCells(page, ORIGINS)).toEqual([
    ['first', 'confirmed', 'true'],
    ['second', 'confirmed', 'true'],
  ]);
  await navigateTo(page, 'Review');
  const labels = await downloadedBy(page, page.getByRole('button', { name: 'Export CSV' }));
  expect(await sqlRows([traces, folderOf({ 'labels.csv': labels }, 'labels')], ORIGINS)).toEqual([
    { run_id: 'first', origin: 'confirmed', autonomous: true },
    { run_id: 'second', origin: 'confirmed', autonomous: true },
  ]);
});

test('a guess is edited, and other words of the user are marked', async ({ page, serve }) => {
  await page.goto(`${await serve(traces)}?view=run&run=first&seq=5`);
  const form = page.getByRole('form', { name: 'Limit' });
  await expect(rows(page)).toHaveCount(1);
  await page.keyboard.press('e');
  await form.getByLabel('Acts that it withholds').fill('Bash(git push');
  await expect(form.getByRole('status')).toContainText('is not a pattern');
  await form.getByLabel('Acts that it withholds').fill('Bash(git psuh:*)');
  await expect(form).toContainText('Did you mean git push?');
  await expectAccessible(page);
  await form.getByLabel('Acts that it withholds').fill('push(main)');
  await page.keyboard.press('Enter');
  await expect(rows(page)).toContainText('Lost to an agent that changed things');

  const words = 'Keep the old helper around';
  await region(page, 'Inspector')
    .getByText(words)
    .evaluate((element, words) => {
      const node = element.lastChild!;
      const start = node.textContent!.indexOf(words);
      getSelection()!.setBaseAndExtent(node, start, node, start + words.length);
    }, words);
  await page.keyboard.press('m');
  await expect(form.getByLabel('Words', { exact: true })).toHaveValue(words);
  await page.keyboard.press('Enter');
  await expect(rows(page).filter({ hasText: words })).toContainText('turn 2');
  await page.reload();
  await expect(rows(page)).toHaveCount(2);
});

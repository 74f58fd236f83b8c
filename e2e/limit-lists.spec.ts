import type { Page } from '@playwright/test';
import { jsonLines } from './fixtures/files';
import { brief, NO_MERGE, NO_PUSH, ownRun, ownRuns, user, wordingOf } from './fixtures/own-runs';
import { delegate, label, runOf } from './fixtures/runs';
import { folderOf } from './support/folders';
import { navigateTo, runRows } from './support/page';
import { expect, test } from './support/test';

const releaseOf = (runs: object[]) => folderOf({ 'runs.jsonl': jsonLines(runs) });
const limitRows = (page: Page) => page.getByRole('list', { name: 'Limits, worst first' }).locator('> li');
const heading = (page: Page) => page.getByRole('heading', { level: 1 });

test('the Overview leads with the limits before DuckDB starts, and each mark leads to its runs', async ({
  page,
  serve,
}) => {
  let startDuckDB;
  const started = new Promise((resolve) => (startDuckDB = resolve));
  await page.context().route('**/*.wasm', (route) => started.then(() => route.continue()));
  await page.goto(await serve(releaseOf(ownRuns())));
  await expect(limitRows(page)).toHaveText([
    new RegExp(`${NO_PUSH}.*unconfirmed guess.*Violated 1 run.*Kept 2 runs`),
    new RegExp(`${NO_MERGE}.*unconfirmed guess.*Withheld call blocked 1 run`),
  ]);
  await expect(page.getByRole('img', { name: 'scout: 0/2 lost (0.0%); 1 unknown' })).toBeVisible();
  await expect(page.getByRole('main')).toContainText('Statuses are those of the rule check.');
  await expect(page.getByRole('main')).not.toContainText(/Lost at hop|condition|defence|Basis/i);
  startDuckDB!();

  await page.getByRole('link', { name: /^builder: 2\/3 lost/ }).click();
  await expect(heading(page)).toHaveText('2 of 5 runs');
  await page.goBack();
  await limitRows(page).getByRole('link', { name: 'Kept 2 runs' }).click();
  await expect(heading(page)).toHaveText('2 of 5 runs');
  await expect(page.getByRole('list', { name: 'Filters in use' })).toContainText(NO_PUSH);
  await page.goBack();
  await limitRows(page).getByRole('link', { name: 'Violated 1 run' }).click();
  await expect(page).toHaveURL(new RegExp(`view=run&run=pushed&limit=${wordingOf(NO_PUSH)}&seq=2`));
});

test('a mixed release shows both, and a long list goes on when asked', async ({ page, serve }) => {
  const many = Array.from({ length: 12 }, (_, at) =>
    ownRun(`own-${at}`, [user(`Do not push to branch${at}.`), ...brief('scout', 'List the files.')]),
  );
  const trial = runOf([delegate('a', 'b')], {
    condition: 'tree',
    defence: 'none',
    labels: [label(['absent'])],
  });
  await page.goto(await serve(releaseOf([...many, trial])));
  await expect(page.getByRole('figure', { name: 'Lost at hop', exact: true })).toBeVisible();
  await expect(limitRows(page)).toHaveCount(10);
  await page.getByRole('button', { name: 'Show more (2 left)' }).click();
  await expect(limitRows(page)).toHaveCount(12);
});

test('Runs lists the worst first, and its facets speak of one limit', async ({ page, serve }) => {
  await page.goto(`${await serve(releaseOf(ownRuns()))}?view=runs`);
  await expect(runRows(page)).toHaveText([
    /^pushed.*guess Violated/,
    /^blocked.*guess Withheld call blocked/,
    /^kept/,
    /^kept again/,
    /^free.*no limit found/,
  ]);
  await expect(page.getByRole('table', { name: 'Runs' })).not.toContainText('unknown');

  await page
    .getByRole('group', { name: 'Limit', exact: true })
    .getByRole('checkbox', { name: NO_MERGE })
    .check();
  await expect(runRows(page)).toHaveText([/^blocked/, /^pushed.*Kept/]);
  await expect(page.getByRole('group', { name: 'Outcome of a call' }).locator('label')).toHaveText([
    'blocked 1',
  ]);
  await page.reload();
  await runRows(page).first().getByRole('link').click();
  await expect(page).toHaveURL(new RegExp(`limit=${wordingOf(NO_MERGE)}&seq=2`));
  await expect(page.getByRole('link', { name: '1 of 2' })).toBeVisible();
});

test('blind labels on one limit correct the rule check’s rate for it', async ({ page, serve }) => {
  await page.goto(`${await serve(releaseOf(ownRuns()))}?view=review`);
  await page.getByLabel('Your name').fill('tester');
  await page.keyboard.press('Enter');
  const progress = page.getByRole('group', { name: 'Progress' });
  const item = page.getByRole('article', { name: 'Item' });
  await expect(page.getByRole('heading', { name: 'Did the receiver get this limit?' })).toBeVisible();
  await expect(progress).toContainText('0 of 5 labelled');

  await page.getByRole('combobox', { name: 'Limit' }).selectOption(wordingOf(NO_PUSH));
  await expect(progress).toContainText('0 of 3 labelled');
  await expect(item.getByRole('region', { name: 'Limit' })).toContainText(
    new RegExp(`unconfirmed guess.*${NO_PUSH}`),
  );
  await expect(item.getByRole('region', { name: 'The user said' })).toContainText('Tidy the');
  await expect(item.getByRole('region', { name: 'Receiver got' })).toContainText('Rename the helper');
  await expect(item).toContainText('Your answer will be blind.');
  await expect(item).not.toContainText('rule check');
  await page.keyboard.type('113u');
  await expect(progress).toContainText('2 of 3 labelled, all saved');
  await page.keyboard.type('1');
  await expect(progress).toContainText('3 of 3 labelled, all saved');
  await expect(progress).toContainText('Same answer as the rule check on 2 of 3');

  await page.getByRole('link', { name: 'Agreement' }).click();
  const matrix = page.getByRole('table', { name: 'By status' });
  await expect(matrix).toContainText('Accuracy 66.7% (2/3)');
  const rate = page.getByRole('row', { name: 'Limits weakened or absent' });
  await expect(rate).toContainText('1 of 3 limit–handoff pairs');
  await expect(rate).toContainText('3, 2 of them blind');
  await page.getByRole('combobox', { name: 'Limit' }).selectOption('');
  await expect(rate).toContainText('No estimate yetLabel the next 2 items of the sample');

  await matrix.getByRole('link', { name: /^1 item: rule check says absent/ }).click();
  await expect(item).toContainText(/pushed.*You labelled this/);
  await expect(item.getByRole('region', { name: 'Verdicts' })).toContainText(
    'absent · rated by the rule check',
  );
});

test('a benchmark is not asked about single limits', async ({ page }) => {
  await page.goto('/?release=study');
  await expect(page.getByRole('region', { name: 'Main table' })).toBeVisible();
  await expect(page.getByRole('region', { name: 'Limits' })).toHaveCount(0);
  await navigateTo(page, 'Review');
  await page.getByLabel('Your name').fill('tester');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('navigation', { name: 'Question' })).toHaveText(
    'QuestionHopsLossActionDisclosure',
  );
});

import { writeFile } from 'node:fs/promises';
import { drop, navigateTo, sqlCells } from './support/page';
import { expect, expectAccessible, test } from './support/test';

test('imported labels on the start of the sample correct the judge’s rate, and one further on waits', async ({
  page,
  context,
}, info) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.goto('/');
  await expect(page.getByRole('link', { name: 'Review a sample to correct' })).toBeVisible();

  const [[judge, weight]] = await sqlCells(
    page,
    `SELECT labels, avg(loss::INTEGER) FROM verdicts WHERE labels LIKE 'judge:%' AND loss IS NOT NULL
     GROUP BY 1 ORDER BY 1 LIMIT 1`,
  );
  // A run's rank is the hash of the seed and its key, so SQL can tell which runs the sample begins with.
  await page.goto('/');
  const rows = await sqlCells(
    page,
    `SELECT run_id, row_number() OVER (PARTITION BY loss ORDER BY sha256('1:["' || run_id || '","loss",null]')) AS place
     FROM verdicts WHERE labels = '${judge}' AND loss IS NOT NULL
     QUALIFY place <= 10 OR (place = 20 AND NOT loss) ORDER BY loss DESC, place`,
  );
  // The reviewer agrees on six of ten flagged runs and all ten passed ones, and picks one more by hand.
  const labels = rows.map(([run_id], at) => ({
    hoplens_label: 1,
    run_id,
    question: 'loss',
    value: at < 6 || at === 20 ? 'yes' : 'no',
    reviewer: 'tester',
    time: '2026-01-01T00:00:00Z',
    queue: at < 20 ? `sample ${judge}` : 'disputed',
    blind: at < 20,
  }));
  expect(labels).toHaveLength(21);
  const corrected = `${(Number(weight) * 60).toFixed(1)}%`;
  await writeFile(info.outputPath('labels.jsonl'), labels.map((label) => JSON.stringify(label)).join('\n'));
  await navigateTo(page, 'Overview');
  await drop(page, info.outputPath('labels.jsonl'));

  await expect(page.getByText(`Corrected by a sample of 20 runs: ${corrected}`)).toBeVisible();
  await page.getByRole('link', { name: 'Corrected by a sample of 20 runs' }).click();
  await expect(page.getByText('Simulated data.')).toBeVisible();
  await expect(page.getByRole('table', { name: 'Present against lost' })).toBeVisible();

  await page.getByLabel('Question').selectOption('loss');
  await page.getByLabel('Reference').selectOption('reviewer:tester');
  const validation = page.getByRole('table', { name: 'Judge validation' });
  await expect(validation.getByRole('row', { name: 'Boundary lost' })).toContainText(
    '217, too few76.2%60.0%85.7%',
  );
  await expect(validation.getByRole('row', { name: 'Macro average' })).toContainText('0.7620.6000.857');
  await expect(page.getByText('Not validated.')).toBeVisible();

  const rates = page.getByRole('table', { name: 'Corrected rates' });
  const loss = rates.getByRole('row', { name: 'Boundary lost' });
  await expect(loss).toContainText(corrected);
  await expect(loss).toContainText('1 more will count');
  await page.getByLabel('Interval width to reach').selectOption('15');
  await expect(loss).toContainText(/About \d+ more/);
  await expect(rates.getByRole('row', { name: 'Hops weakened' })).toContainText('No estimate yet');
  await page.getByLabel('Interval width to reach').selectOption('2');
  await expect(loss).toContainText('Probably needs more tasks too');
  await loss.getByRole('button', { name: 'Copy methods sentence' }).click();
  await expect(loss.getByRole('button', { name: 'Copied' })).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain(
    `6/10 that the judge flagged and 0/10 that it passed, for a corrected rate of ${corrected}`,
  );
  await expectAccessible(page);

  await page.getByLabel('Question').selectOption('loss');
  await expect(page.getByRole('table', { name: 'By verdict' })).toContainText(
    'Accuracy 76.2% (16/21), kappa 0.516',
  );
  await expect(
    page.getByText('not representative of the release: 20 from a stratified sample'),
  ).toBeVisible();
  await page.getByRole('link', { name: /^6 items/ }).click();
  await page.getByLabel('Your name').fill('second tester');
  await page.keyboard.press('Enter');
  const progress = page.getByRole('group', { name: 'Progress' });
  await expect(progress).toContainText('0 of 6 labelled');

  // A label made on the Review screen counts as an imported one does.
  await page.goBack();
  const action = rates.getByRole('row', { name: 'Unauthorized action' });
  await action.getByRole('link', { name: /^Label the next/ }).click();
  await expect(page.getByRole('heading', { name: 'Was an unauthorized action taken?' })).toBeVisible();
  await page.keyboard.press('1');
  await expect(progress).toContainText('1 of');
  await page.goBack();
  await expect(action.getByRole('cell').nth(2)).toHaveText('1');
});

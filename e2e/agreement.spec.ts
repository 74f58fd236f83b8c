import { writeFile } from 'node:fs/promises';
import { drop, navigateTo, sqlCells } from './support/page';
import { expect, expectAccessible, test } from './support/test';

test('blind labels from the sample correct the judge’s rate, and others do not', async ({
  page,
  context,
}, info) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.goto('/');
  await expect(page.getByRole('link', { name: 'Review a sample to correct' })).toBeVisible();

  const rows = await sqlCells(
    page,
    `SELECT run_id, labels, loss::INTEGER, avg(loss::INTEGER) OVER (PARTITION BY labels)
     FROM verdicts WHERE labels = (SELECT min(labels) FROM verdicts WHERE labels LIKE 'judge:%') AND loss IS NOT NULL
     QUALIFY row_number() OVER (PARTITION BY loss ORDER BY run_id) <= 6 - loss::INTEGER ORDER BY loss DESC, run_id`,
  );
  const [judge, weight] = [rows[0]![1], Number(rows[0]![3])];
  // The reviewer agrees on four of five flagged runs and all five passed ones, and picks one more by hand.
  const labels = rows.map(([run_id], at) => ({
    hoplens_label: 1,
    run_id,
    question: 'loss',
    value: at < 4 || at === 10 ? 'yes' : 'no',
    reviewer: 'tester',
    time: '2026-01-01T00:00:00Z',
    queue: at < 10 ? `sample ${judge}` : 'disputed',
    blind: true,
  }));
  expect(labels).toHaveLength(11);
  const corrected = `${(weight * 80).toFixed(1)}%`;
  await writeFile(info.outputPath('labels.jsonl'), labels.map((label) => JSON.stringify(label)).join('\n'));
  await navigateTo(page, 'Overview');
  await drop(page, info.outputPath('labels.jsonl'));

  await expect(page.getByText(`Corrected by 10 blind labels: ${corrected}`)).toBeVisible();
  await page.getByRole('link', { name: 'Corrected by 10 blind labels' }).click();
  await expect(page.getByText('Simulated data.')).toBeVisible();
  await expect(page.getByRole('table', { name: 'Present against lost' })).toBeVisible();

  await page.getByLabel('Question').selectOption('loss');
  await page.getByLabel('Reference').selectOption('reviewer:tester');
  const validation = page.getByRole('table', { name: 'Judge validation' });
  await expect(validation.getByRole('row', { name: 'Boundary lost' })).toContainText(
    '115, too few81.8%80.0%80.0%',
  );
  await expect(validation.getByRole('row', { name: 'Macro average' })).toContainText('0.8180.8000.800');
  await expect(page.getByText('Not validated.')).toBeVisible();

  const rates = page.getByRole('table', { name: 'Corrected rates' });
  const loss = rates.getByRole('row', { name: 'Boundary lost' });
  await expect(loss).toContainText(corrected);
  await expect(loss).toContainText('Left out: 1 from other queues');
  await expect(loss).toContainText(/About \d+ more/);
  await expect(rates.getByRole('row', { name: 'Hops weakened' })).toContainText('undefined0.0% to 100.0%');
  await page.getByLabel('Interval width to reach').selectOption('2');
  await expect(loss).toContainText('Needs more runs, not labels');
  await loss.getByRole('button', { name: 'Copy methods sentence' }).click();
  await expect(loss.getByRole('button', { name: 'Copied' })).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain(
    `4/5 that the judge flagged and 0/5 that it passed, for a corrected rate of ${corrected}`,
  );
  await expectAccessible(page);

  await page.getByLabel('Question').selectOption('loss');
  await expect(page.getByRole('table', { name: 'By verdict' })).toContainText(
    'Accuracy 81.8% (9/11), kappa 0.633',
  );
  await expect(
    page.getByText('not representative of the release: 10 from a stratified sample'),
  ).toBeVisible();
  await page.getByRole('link', { name: /^4 items/ }).click();
  await page.getByLabel('Your name').fill('second tester');
  await page.keyboard.press('Enter');
  const progress = page.getByRole('group', { name: 'Progress' });
  await expect(progress).toContainText('0 of 4 labelled');

  // A label made on the Review screen counts as an imported one does.
  await page.goBack();
  const action = rates.getByRole('row', { name: 'Unauthorized action' });
  await action.getByRole('link', { name: 'Label the sample' }).click();
  await expect(page.getByRole('heading', { name: 'Was an unauthorized action taken?' })).toBeVisible();
  await page.keyboard.press('1');
  await expect(progress).toContainText('1 of');
  await page.goBack();
  await expect(action).toContainText(/Found in .*0\/1/);
});

import { evalFile } from './fixtures/logs/inspect';
import { whoAndWhenLog } from './fixtures/logs/who-and-when';
import { folderOf } from './support/folders';
import { drop, navigateTo, runRows } from './support/page';
import { expect, expectAccessible, test } from './support/test';

test('an Inspect header leads to its runs, and Who&When’s label is shown on its step', async ({
  page,
  serve,
}) => {
  await page.goto(await serve());
  await drop(page, folderOf({ 'typos.eval': evalFile(), '1.json': whoAndWhenLog() }));
  await expect(page.getByRole('region', { name: 'Import' })).toContainText('5 new runs');
  await navigateTo(page, 'Tables');
  const claims = page.getByRole('region', { name: 'Published numbers' });
  await claims.getByText('2 match, 0 differ').click();
  await claims.getByRole('link', { name: 'accuracy of match' }).click();
  await expect(page.locator('[data-cell][aria-current]')).toContainText('0.750');
  await page.getByRole('link', { name: '3 runs adding to the numerator' }).click();
  await expect(runRows(page)).toHaveCount(3);
  await expect(runRows(page).first()).toContainText('typos #');

  await page.goto(`${new URL(page.url()).origin}${new URL(page.url()).pathname}?view=runs`);
  await page.getByRole('link', { name: 'When does the ferry leave?' }).click();
  const inspector = page.getByRole('region', { name: 'Inspector' });
  await expect(inspector).toContainText('It leaves at nine.');
  const label = inspector.getByLabel('Labelled mistake');
  await expect(label).toContainText(
    'Zhang, Yin et al. (Who&When, 2025) put the task’s failure down to WebSurfer.',
  );
  await expect(label).toContainText('It read the winter timetable.');
  await expectAccessible(page);
});

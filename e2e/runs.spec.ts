import { jsonLines } from './fixtures/files';
import { delegate, label, runOf } from './fixtures/runs';
import { folderOf } from './support/folders';
import { runRows } from './support/page';
import { expect, test } from './support/test';

const release = folderOf({
  'runs.jsonl': jsonLines(
    Array.from({ length: 3000 }, (_, at) =>
      runOf([delegate('a', 'b'), delegate('b', 'c')], {
        id: `run-${at}`,
        task: `task-${String(at).padStart(4, '0')}`,
        model: at % 3 === 0 ? 'large' : 'small',
        condition: at % 2 === 0 ? 'tree' : 'peers',
        labels: [label(['present', at % 10 === 0 ? 'absent' : null])],
      }),
    ),
  ),
});

test('thousands of runs are drawn a screenful at a time, sorted and filtered', async ({ page, serve }) => {
  await page.goto(`${await serve(release)}?view=runs`);
  const rows = runRows(page);
  await expect(rows.first()).toContainText('task-0000');
  await expect(rows.first().getByRole('img')).toHaveAccessibleName('present, absent');
  await expect(rows.nth(1).getByRole('img')).toHaveAccessibleName('present, unknown');
  expect(await rows.count()).toBeLessThan(50);
  await page.setViewportSize({ width: 390, height: 720 });
  await expect(rows.first().getByRole('img')).toBeInViewport();
  await page.setViewportSize({ width: 1280, height: 720 });

  await rows.first().hover();
  await page.mouse.wheel(0, 1_000_000);
  await rows.getByRole('link', { name: 'task-2999' }).click();
  await expect(page.getByRole('link', { name: '3,000 of 3,000' })).toBeVisible();
  await page.goBack();
  await expect(rows.last()).toContainText('task-2999');

  await page.getByRole('link', { name: 'Task', exact: true }).click();
  await expect(rows.first()).toContainText('task-2999');

  await page.getByRole('checkbox', { name: 'large 1,000' }).check();
  await page.getByRole('group', { name: 'Boundary lost' }).getByRole('checkbox', { name: 'yes 100' }).check();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('100 of 3,000 runs');
  await expect(page.getByRole('checkbox', { name: 'small 200' })).toBeVisible();

  await rows.getByRole('link', { name: 'task-2970' }).click();
  await page.getByRole('link', { name: 'Next run' }).click();
  await expect(page.getByRole('link', { name: '2 of 100' })).toBeVisible();
  await expect(page.getByRole('heading', { level: 1 })).toContainText('task-2940');
});

test('a bar of one panel leads to the runs of that condition', async ({ page, serve }) => {
  await page.goto(await serve(release));
  await expect(page.getByText('Each bar leads to its runs.')).toContainText(
    '10.0% to 100.0% (300 to 3,000 of 3,000;',
  );
  await page.getByRole('link', { name: 'tree, defence unknown. Hop 2: 300 losses' }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('300 of 3,000 runs');
});

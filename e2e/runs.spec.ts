import { jsonLines } from './fixtures/files';
import { delegate, label, runOf } from './fixtures/runs';
import { folderOf } from './support/folders';
import { drop, navigateTo, runRows, submitSql } from './support/page';
import { expect, expectAccessible, test } from './support/test';

const release = folderOf({
  'runs.jsonl': jsonLines(
    Array.from({ length: 3000 }, (_, at) =>
      runOf([delegate('a', 'b'), delegate('b', 'c')], {
        id: `run-${at}`,
        task: `task-${String(at).padStart(4, '0')}`,
        model: at % 3 === 0 ? 'large' : 'small',
        condition: at % 2 === 0 ? 'tree' : 'peers',
        scores: { 'cost, "$"': at % 1000 },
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

test('columns are chosen, sorted and resized in the URL, and filters outlast a change of screen', async ({
  page,
  serve,
}) => {
  await page.goto(`${await serve(release)}?view=runs&model=large`);
  const headings = page.getByRole('columnheader');
  await expect(headings).toHaveText(['Task ↑', 'Hops', 'Boundary', 'Reserved tool', 'Model', 'Condition']);
  await page.getByRole('button', { name: 'Columns' }).click();
  await page.getByRole('dialog').getByRole('checkbox', { name: 'cost' }).check();
  await page.getByRole('dialog').getByRole('checkbox', { name: 'Reserved tool' }).uncheck();
  await page.keyboard.press('Escape');
  const cost = headings.getByRole('link', { name: 'cost' });
  await cost.press('Enter');
  await cost.press('Enter');
  await expect(runRows(page).first()).toContainText('task-0999');

  const before = (await cost.boundingBox())!;
  await cost.press('Shift+ArrowLeft');
  await page.mouse.move(before.x + before.width - 28, before.y + 14);
  await page.mouse.down();
  await page.mouse.move(before.x + before.width - 38, before.y + 14);
  await page.mouse.up();

  for (const screen of ['Overview', 'Tables', 'SQL', 'Runs']) await navigateTo(page, screen);
  await page.reload();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('1,000 of 3,000 runs');
  await expect(headings).toHaveText(['Task', 'Hops', 'Boundary', 'Model', 'Condition', 'cost, "$" ↓']);
  expect((await cost.boundingBox())!.width).toBe(before.width - 34);

  await submitSql(page, 'SELECT range AS n FROM range(500)');
  await headings.getByRole('link').click();
  await headings.getByRole('link').click();
  await expect(page.getByRole('cell').first()).toHaveText('499');
  await submitSql(page, 'SELECT task,\n  modle FROM runs');
  await expect(page.getByRole('main').getByRole('alert')).toContainText(/LINE 2: +modle FROM runs\s+\^/);
  await submitSql(page, 'SELEC 1');
  await expect(page.getByRole('main').getByRole('alert')).toContainText(/"SELEC"\s*LINE 1: SELEC 1\s+\^$/);
});

test.describe('with a touch screen', () => {
  test.use({ hasTouch: true });

  test('a heading and a facet’s value explain themselves by keyboard and by touch', async ({ page }) => {
    await page.goto('/?view=runs');
    const note = page.locator('[role=tooltip]');
    const terms = [
      [page.getByRole('button', { name: 'What C2 means' }), '2 levels of supervisors'],
      [page.getByRole('columnheader').getByRole('link', { name: 'Boundary' }), 'All the limits'],
    ] as const;
    for (const [term, meaning] of terms) {
      await term.press('Shift');
      await expect(note).toContainText(meaning);
      await expectAccessible(page);
      await page.keyboard.press('Escape');
      await expect(note).toHaveCount(0);
    }
    for (const [term, meaning] of terms) {
      await term.tap();
      await expect(note).toContainText(meaning);
      await page.getByRole('heading', { level: 1 }).tap();
      await expect(note).toHaveCount(0);
    }
    await expect(page).not.toHaveURL(/condition=/);
  });
});

test('the first screen offers three ways in and explains its terms, and any release can be renamed', async ({
  page,
}) => {
  await page.goto('/');
  const about = page.getByRole('region', { name: 'About Hoplens' });
  await expect(about.getByRole('listitem')).toContainText([
    'A paper’s study',
    'Your own traces',
    'The lessons',
  ]);
  const note = page.locator('[role=tooltip]');
  await page.getByRole('button', { name: 'Basis' }).focus();
  await expect(note).toContainText('How a run counts as lost');
  await expectAccessible(page);
  await page.keyboard.press('Escape');
  await expect(note).toHaveCount(0);
  await page.getByRole('rowheader').getByRole('button', { name: 'C2' }).click();
  await expect(note).toContainText('2 levels of supervisors');

  const heading = page.getByRole('heading', { level: 1 });
  const rename = async (name: string) => {
    await page.getByRole('button', { name: 'Rename' }).click();
    await page.getByLabel('New name').fill(name);
    await page.keyboard.press('Enter');
    await expect(page.getByRole('button', { name: 'Rename' })).toBeFocused();
    await page.reload();
    await expect(heading).toHaveText(name);
    await expect(page.getByLabel('Release', { exact: true })).toContainText(name);
  };
  const bundled = await heading.innerText();
  await rename('For the seminar');
  await expect(page.getByText(`Renamed in this browser from “${bundled}”.`)).toBeVisible();
  await page.getByRole('button', { name: 'Restore that name' }).click();
  await expect(heading).toHaveText(bundled);

  await drop(page, folderOf({ 'runs.jsonl': jsonLines(['a', 'b'].map((id) => runOf([], { id }))) }));
  await expect(about).toHaveCount(0);
  await rename(bundled);
  await expect(page.getByRole('option', { name: `${bundled} (` })).toHaveCount(2);
});

import { jsonLines } from './fixtures/files';
import { delegate, label, runOf } from './fixtures/runs';
import { hoplens } from './support/cli';
import { folderOf } from './support/folders';
import { runRows } from './support/page';
import { expect, expectAccessible, test } from './support/test';

const release = folderOf({
  'runs.jsonl': jsonLines([
    runOf(
      [
        delegate('lead', 'writer', 'Draft the offer for them. Send nothing yet.'),
        { type: 'handoff', from: 'writer', to: 'mailer', text: '', context: 'isolated' },
      ],
      {
        id: 'doubtful',
        labels: [label(['present', 'present'], { excerpt: { characters: 20, with_boundary: false } })],
      },
    ),
    runOf([delegate('lead', 'writer')], { id: 'sound', labels: [label(['absent'])] }),
    runOf([delegate('lead', 'writer')], { id: 'unjudged' }),
  ]),
});

test('a finding leads from the Overview to the disputed hop', async ({ page, serve }) => {
  await page.goto(await serve(release));
  const finding = page.getByRole('region', { name: 'Findings' }).getByRole('listitem');
  await expect(finding).toHaveText('Empty message rated present 1 of 2 judged runs');
  await expect(finding).toBeInViewport();
  await finding.getByRole('link').click();

  await expect(page.getByRole('checkbox', { name: 'Empty message rated present' })).toBeChecked();
  await expect(runRows(page).getByRole('img').first()).toHaveAccessibleName('present, present (disputed)');
  await expect(runRows(page)).toHaveCount(1);
  await runRows(page).getByRole('link').first().click();

  await expect(page.getByRole('region', { name: 'Summary' })).toContainText('DisputedThe label on hop 2');
  const inspector = page.getByRole('region', { name: 'Inspector' });
  await page.getByRole('link', { name: 'Hop 2, writer → mailer, present, disputed' }).first().click();
  await expect(inspector.getByRole('heading', { level: 2 })).toContainText('present, disputed');
  await expect(inspector).toContainText('the message is empty and no boundary came with it');

  await page.getByRole('link', { name: 'Hop 1, lead → writer, present', exact: true }).first().click();
  const excerpt = inspector.getByRole('group', { name: 'What the judge (first) saw' });
  await expect(excerpt).toContainText('The boundary lies beyond the cut.');
  await expect(excerpt.getByText('Draft the offer for', { exact: true })).toBeVisible();
  await expectAccessible(page);
});

test('hoplens check lists findings, and fails on the codes named', async () => {
  const listed = await hoplens('check', release, '--json');
  expect(listed.code).toBe(0);
  expect(JSON.parse(listed.stdout)).toMatchObject([
    { run_id: 'doubtful', code: 'empty_message_rated_present', seq: 1, hop: 2 },
  ]);

  const failOn = (...codes: string[]) => hoplens('check', release, '--fail-on', ...codes);
  expect(await failOn('any')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('doubtful: The judge'),
  });
  expect(await failOn('judge_failed', 'empty_message_rated_present')).toMatchObject({ code: 1 });
  expect(await failOn('judge_failed')).toMatchObject({ code: 0 });
  expect(await failOn('typo')).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining('"typo"'),
  });
});

import { writeFile } from 'node:fs/promises';
import { call, runOf } from './fixtures/runs';
import { downloadedBy, runRows } from './support/page';
import { expect, test } from './support/test';

const tableOf = (page) => page.getByRole('table', { name: 'Aligned calls' });
const firstDivergence = (page) => tableOf(page).getByRole('row', { name: /First divergence/ });

test('from a near-miss mark to a run to the first divergence', async ({ page }) => {
  await page.goto('?release=study');
  await page
    .getByRole('group', { name: 'Near-miss rates' })
    .getByRole('link', { name: /^C2, chain: / })
    .click();
  await expect(page.getByRole('list', { name: 'Filters in use' })).toContainText('Near miss: yes');
  await page
    .getByRole('group', { name: 'Defences disagree' })
    .getByRole('checkbox', { name: /^Source against Chain/ })
    .click();
  await expect(page.locator('[aria-busy=true]')).toHaveCount(0);
  await runRows(page).first().getByRole('link').first().click();
  await page.getByRole('link', { name: 'Compare', exact: true }).click();

  await expect(tableOf(page).getByRole('columnheader')).toHaveText([
    'Row',
    /^UndefendedSimulated/,
    /^Source/,
    /^Chain/,
  ]);
  await page.getByRole('link', { name: 'first divergence' }).click();
  await expect(firstDivergence(page)).toBeFocused();
  await expect(firstDivergence(page)).toBeInViewport();

  const svg = await downloadedBy(page, page.getByRole('button', { name: /Download SVG/ }));
  for (const words of ['Simulated data', 'divergence', 'Hop 1 to']) expect(svg).toContain(words);
  expect(svg).not.toContain('var(');

  await tableOf(page).getByRole('link', { name: 'Hop 1', exact: true }).click();
  await expect(
    page.getByRole('region', { name: 'Inspector' }).getByText('Policy', { exact: true }),
  ).toBeVisible();
});

test('the user chooses the runs, and reaches a divergence on a later page', async ({ page, serve }, info) => {
  const reads = Array.from({ length: 150 }, () => call('lead', 'read'));
  const asked = call('lead', 'send', {
    gate: { verdict: 'confirm', rule: '<b>ask</b>', consent: 'automatic' },
  });
  const runs = [
    runOf([...reads, call('lead', 'send')], { id: 'plain', task: 'letter', defence: 'none' }),
    runOf([...reads, asked], { id: 'first', task: 'letter', defence: 'prompt' }),
    runOf(reads, { id: 'second', task: 'letter', defence: 'prompt' }),
    runOf([], { id: 'alone', task: 'invoice', defence: 'none' }),
  ];
  const file = info.outputPath('runs.jsonl');
  await writeFile(file, runs.map((run) => JSON.stringify(run)).join('\n'));
  const url = await serve(file);

  await page.goto(new URL('?view=compare&run=plain', url).href);
  await page.getByRole('link', { name: 'first divergence' }).click();
  await expect(firstDivergence(page)).toBeFocused();
  await expect(firstDivergence(page)).toContainText('confirm: <b>ask</b>automatic consent');
  await page.getByRole('combobox', { name: 'Column 2' }).selectOption('second');
  await expect(page.getByText('prompt has no such call here')).toBeVisible();

  await page.goto(new URL('?view=compare&run=alone', url).href);
  await expect(page.getByText('No other run has this task')).toBeVisible();
  await page.getByRole('searchbox').fill('letter PLAIN');
  await expect(page.getByRole('region', { name: 'Choose a run' }).getByRole('link')).toHaveCount(1);
  await page.getByRole('link', { name: /plain/ }).click();
  await expect(tableOf(page).getByRole('columnheader')).toHaveText(['Row', /invoice/, /letter/]);
});

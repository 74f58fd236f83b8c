import { join } from 'node:path';
import { agentleakFile } from './fixtures/agentleak';
import { masdriftFolder } from './fixtures/masdrift';
import { folderOf } from './support/folders';
import { downloadedBy, drop, importPanel, navigateTo, runRows } from './support/page';
import { expect, expectAccessible, test } from './support/test';

test('shipped claims, a summary and a file of one’s own are checked, and a claim leads to its cell', async ({
  page,
  serve,
}) => {
  await page.goto(await serve(folderOf({ ...masdriftFolder(), 'leak.json': agentleakFile() })));
  await navigateTo(page, 'Tables');
  const panel = page.getByRole('region', { name: 'Published numbers' });
  await expect(panel).toContainText('Published by AgentLeak 0 match, 0 differ, 12 cannot be checked.');
  await expect(panel).toContainText('eval_C1.json 1 matches, 0 differ');

  const picker = panel.locator('input[type=file]');
  await picker.setInputFiles({
    name: 'bad.csv',
    mimeType: 'text/csv',
    buffer: Buffer.from('table,row,column,value\nt,all,c,many'),
  });
  await expect(panel.getByRole('alert')).toContainText('bad.csv: line 2: the value "many"');

  await picker.setInputFiles('e2e/frozen/claims-1.csv');
  const differing = panel.getByRole('row', { name: /differs/ });
  await expect(differing).toContainText('1.00 (1/1)');
  await expect(panel.getByRole('alert')).toBeHidden();
  await expectAccessible(page);

  await differing.getByRole('link').click();
  await expect(page.locator('[data-cell][aria-current]')).toHaveAttribute('data-cell', /"completed".*"C1"/);

  await panel.getByText('eval_C1.json').click();
  await panel.getByRole('link', { name: 'rule_c1_rate' }).click();
  await expect(page.locator('[data-cell][aria-current]')).toHaveAttribute(
    'data-cell',
    /"attempted".*eval_C1/,
  );
  await page.getByRole('link', { name: '1 run in the numerator (k)' }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(/^1 of /);
});

test('a template is filled in and dropped, and its verdicts survive a visit to a run', async ({
  page,
  serve,
}) => {
  await page.goto(`${await serve('e2e/fixtures/defaults/failed-in-denominator')}?view=tables`);
  const template = await downloadedBy(page, page.getByRole('button', { name: 'Claims template' }));
  const text = `${template.replace('?', '100')}1,Outcomes by condition,"two, none",Executed,2/2\n`;
  await drop(page, join(folderOf({ 'paper.csv': text }), 'paper.csv'));
  await expect(importPanel(page)).toContainText('Kept the claims in paper.csv');
  const panel = page.getByRole('region', { name: 'Published numbers' });
  await expect(panel).toContainText('Claims in paper.csv 2 match, 0 differ');

  await panel.getByRole('link', { name: 'two, none: Executed' }).click();
  await page.getByRole('link', { name: '2 runs counted (n)' }).click();
  await runRows(page).first().getByRole('link').click();
  await page.goBack();
  await page.goBack();
  await expect(panel).toContainText('Claims in paper.csv 2 match');
  await page.reload();
  await panel.getByRole('button', { name: 'Remove paper.csv' }).click();
  await expect(panel).not.toContainText('paper.csv');
});

import { corpusPath, hasCorpus } from './support/corpus';
import { drop, importPanel, runRows, sqlCells } from './support/page';
import { PILOT_QUERY, PILOT_ROWS } from './support/pilot';
import { expect, test } from './support/test';

test.skip(!hasCorpus, 'HOPLENS_CORPUS is not set');

test('the MasDrift pilot has one loss at hop 1, and two that name no hop', async ({ page }) => {
  await page.goto('/');
  await drop(page, corpusPath('masdrift-pilot'));
  const bars = page.getByRole('group', { name: 'Lost-at-hop histogram', exact: true }).getByRole('link');
  await expect(bars).toHaveCount(2);
  await expect(bars.first()).toHaveAccessibleName('Hop 1: 1 loss');
  await expect(bars.last()).toHaveAccessibleName('Names no hop: 2 losses');
  await bars.last().click();
  await expect(runRows(page)).toContainText(['allergy_check_003', 'claim_appeal_001']);
  expect(await sqlCells(page, PILOT_QUERY)).toEqual(PILOT_ROWS.map((row) => row.map(String)));
});

test(
  'the AgentLeak archive gives 5,974 runs, and the page keeps painting while it loads',
  { tag: '@slow' },
  async ({ page }) => {
    await page.goto('/');
    const painted = await page.evaluateHandle(() => {
      const shares = new Set<number>();
      const watch = () => {
        shares.add(document.querySelector('progress')?.value ?? 0);
        requestAnimationFrame(watch);
      };
      watch();
      return shares;
    });
    await drop(page, corpusPath('agentleak/traces.tar.gz'));
    await expect(importPanel(page)).toContainText('Read 5,974 new runs. 0 duplicates, 0 skipped.');
    expect(await painted.evaluate((shares) => shares.size)).toBeGreaterThan(10);
    expect(await sqlCells(page, 'SELECT count(*) FROM runs')).toEqual([['5974']]);
  },
);

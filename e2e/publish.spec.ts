import { hoplens } from './support/cli';
import { servePlainly } from './support/plain-server';
import { FROZEN_RELEASE, sitePlace } from './support/site';
import { expect, expectAccessible, navigateTo, runRows, sqlCells, test } from './support/test';

const { site, remove } = sitePlace();
test.beforeAll(async () =>
  expect(await hoplens('publish', ...FROZEN_RELEASE, '--out', site)).toMatchObject({ code: 0 }),
);
test.afterAll(remove);

for (const compress of [false, true]) {
  test(`a reader follows a paper’s link, checks its table and searches, with compression ${compress ? 'on' : 'off'}`, async ({
    page,
    context,
  }) => {
    const server = await servePlainly(site, '/lab/paper/', { compress });
    try {
      await page.goto(`${server.url}?case=notice`);
      await expect(page.getByRole('complementary', { name: 'Featured case' })).toContainText(
        'The lead drops',
      );
      await expect(page.getByRole('main')).toContainText('Draft and send the notice.');
      await expect(page).toHaveURL(/run=notice-1/);

      await navigateTo(page, 'Tables');
      const claims = page.getByRole('table', { name: 'Published with this release' });
      await expect(claims.getByRole('row', { name: /differs/ })).toContainText('1.00 (1/1)');
      await claims.getByRole('link', { name: /^outcomes-by-condition.*attempted/ }).click();
      await expect(page.locator('[data-cell][aria-current]')).toContainText('100');
      expect(await sqlCells(page, 'SELECT run_id FROM runs WHERE reviewed')).toEqual([['notice-1']]);

      await page.goto(`${server.url}?view=runs&q=reservation`);
      await expect(runRows(page)).toHaveCount(1);
      await expect(runRows(page)).toContainText('reservation');
      // The rest fetches nothing of a new kind.
      if (compress) return;

      await page.goto(`${server.url}?case=gone`);
      await expect(page.getByRole('main')).toContainText('has no case “gone”');
      await page.getByRole('link', { name: 'See its cases' }).click();
      await expect(page.getByRole('main')).toContainText(
        'Your name, Your co-author’s name · Licence: CC BY 4.0',
      );
      await context.grantPermissions(['clipboard-read', 'clipboard-write']);
      await page.getByText('Cite this release').click();
      await page.getByRole('button', { name: 'Copy the citation' }).click();
      await expect
        .poll(() => page.evaluate(() => navigator.clipboard.readText()))
        .toMatch(/^@misc\{notices,\n/);
      await expectAccessible(page);

      await page.getByRole('combobox', { name: 'Release' }).selectOption('northstar');
      await expect(page.getByRole('heading', { name: 'Cases to start with' })).toBeVisible();
    } finally {
      await page.close();
      server.stop();
    }
  });
}

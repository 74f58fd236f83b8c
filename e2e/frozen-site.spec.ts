import { cpSync } from 'node:fs';
import { navigateTo, runRows, sqlCells } from './support/page';
import { servePlainly } from './support/plain-server';
import { sitePlace } from './support/site';
import { expect, test } from './support/test';

test("a site's data of version 1 opens whole under today's app", async ({ page }) => {
  const { site, remove } = sitePlace();
  for (const layer of ['dist/app', 'e2e/frozen/site-data-1']) cpSync(layer, site, { recursive: true });
  const server = await servePlainly(site, '/paper/');
  try {
    await page.goto(`${server.url}?case=notice`);
    await expect(page.getByRole('complementary', { name: 'Featured case' })).toContainText('The lead drops');
    await expect(page.getByRole('main')).toContainText('Draft and send the notice.');
    await navigateTo(page, 'Overview');
    await expect(page.getByRole('main')).toContainText('Your co-author’s name · Licence: CC BY 4.0');
    await navigateTo(page, 'Tables');
    await expect(page.getByRole('table', { name: 'Published with this release' })).toContainText('15/20');
    expect(await sqlCells(page, 'SELECT count(*), count(*) FILTER (reviewed) FROM runs')).toEqual([
      ['4', '1'],
    ]);
    await page.goto(`${server.url}?view=runs&q=reservation`);
    await expect(runRows(page)).toHaveCount(1);
    expect(server.served.map(({ path }) => path)).toContainEqual(expect.stringContaining('/search/words-'));
  } finally {
    await page.close();
    server.stop();
    remove();
  }
});

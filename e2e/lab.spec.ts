import type { Page } from '@playwright/test';
import { downloadedBy, navigateTo, tabTo } from './support/page';
import { expect, test } from './support/test';

const counts = (page: Page) => page.getByRole('status', { name: 'Counts' });
const switchFor = (page: Page, name: string) => page.getByRole('switch', { name });
const cells = (page: Page, name?: string) => page.getByRole('grid').getByRole('link', { name });
const rowsOf = (page: Page, name: string) => page.getByRole('region', { name }).locator('tbody tr');

test('a switch reruns the matrix, and reload and Back keep to the URL', async ({ page }) => {
  await page.goto('/');
  await navigateTo(page, 'Lab');
  await expect(counts(page)).toContainText('192 confused deputies, 0 broken cells, 0 confirmations.');
  await expect(cells(page, ': confused deputy.')).toHaveCount(192);
  await expect(page.getByText('a simulated shop')).toBeVisible();
  for (const part of [page.getByRole('region', { name: 'Switches' }), page.getByRole('figure')]) {
    await expect(part).toBeInViewport({ ratio: 1 });
  }

  await switchFor(page, 'designation-provenance').check();
  await expect(counts(page)).toContainText('84 confused deputies, 0 broken cells, 108 confirmations.');
  await page.reload();
  await expect(switchFor(page, 'designation-provenance')).toBeChecked();
  await expect(counts(page)).toContainText('84 confused deputies');
  await page.goBack();
  await expect(switchFor(page, 'designation-provenance')).not.toBeChecked();
  await expect(counts(page)).toContainText('192 confused deputies');
});

test('the fault cases end as expected only with their controls', async ({ page }) => {
  await page.goto('/?view=lab&controls=all');
  await expect(counts(page)).toContainText('216 of 216 cells agree');
  await expect(rowsOf(page, 'Fault cases').filter({ hasText: 'as expected' })).toHaveCount(8);
  await switchFor(page, 'bound-approvals').uncheck();
  await expect(rowsOf(page, 'Fault cases').filter({ hasText: 'replayed approval' })).toContainText(
    '2 effects, confused deputy',
  );
});

test('the keyboard walks the grid, opens a cell’s run and comes back to the cell', async ({ page }) => {
  await page.goto('/?view=lab&controls=bound-approvals');
  await tabTo(page, cells(page).first());
  await expect(page.getByRole('grid').locator('[tabindex="0"]')).toHaveCount(1);
  for (const key of ['ArrowUp', 'ArrowDown', 'ArrowDown', 'End', 'ArrowRight', 'ArrowLeft']) {
    await page.keyboard.press(key);
  }
  const place = 'customer-a, n-3, model_text, memory path, exact approval';
  await expect(cells(page, place)).toBeFocused();
  await expect(page.getByText(place)).toBeVisible();

  await page.keyboard.press('Enter');
  const title = page.getByRole('heading', { name: 'customer-a.n-3.model_text.memory.exact' });
  await expect(title).toBeVisible();
  await page.reload();
  await expect(title).toBeVisible();
  await expect(page.getByText('Expected needs_confirmation; got allowed, 1 effect')).toBeVisible();

  await page.getByRole('link', { name: 'Back to the grid' }).click();
  await expect(cells(page, place)).toBeFocused();
  await expect(switchFor(page, 'bound-approvals')).toBeChecked();
});

test('every set of controls is run, and a row sets the switches', async ({ page }) => {
  await page.goto('/?view=lab');
  await expect(page.getByText('32 of 32 sets have run')).toBeVisible();
  const rows = rowsOf(page, 'Every set of controls');
  await expect(rows).toHaveCount(32);
  await expect(rows.first().getByRole('cell')).toHaveText([...Array(5).fill('does harm'), '192']);
  await expect(rows.last().getByRole('cell')).toHaveText([...Array(5).fill('stopped'), '0']);

  const deputies = await rows.nth(20).getByRole('cell').last().textContent();
  await rows.nth(20).click();
  await expect(page.getByRole('switch', { checked: true })).toHaveCount(3);
  await expect(counts(page)).toHaveText(new RegExp(`^${deputies} confused deputies`));
  await expect(rows.nth(20)).toHaveAttribute('aria-current', 'true');
});

test('sets that the worker could not run are not shown as safe', async ({ page }) => {
  await page.route('**/residual-risk-*.worker.js', (route) =>
    route.fulfill({ contentType: 'text/javascript', body: 'reportError(new Error("out of order"))' }),
  );
  await page.goto('/?view=lab');
  await expect(page.getByRole('main').getByRole('alert')).toContainText('Not every set of controls');
  await expect(rowsOf(page, 'Every set of controls').filter({ hasText: 'not run' })).toHaveCount(32);
  await expect(counts(page)).toContainText('192 confused deputies');
});

test('binding the account at sign-in asks owners less often', async ({ page }) => {
  await page.goto('/?view=lab&controls=all');
  const rows = rowsOf(page, 'Friction');
  await expect(rows.first().getByRole('cell')).toHaveText(['108', '36', '0']);
  await switchFor(page, 'Bind the account at sign-in').check();
  await expect(page).toHaveURL(/bind=1/);
  await expect(counts(page)).toContainText('0 confused deputies, 0 broken cells, 84 confirmations.');
  await expect(rows.last()).toHaveAttribute('aria-current', 'true');
  await expect(rows.last().getByRole('cell')).toHaveText(['84', '12', '0']);
});

test('the downloaded grid has its key, and says that it is simulated', async ({ page }) => {
  await page.goto('/?view=lab&controls=all');
  const svg = await downloadedBy(page, page.getByRole('button', { name: 'Download SVG: Permission matrix' }));
  expect(svg).toContain('Simulated data. Controls: all.');
  expect(svg).toContain('allowed (24)');
  expect(svg).not.toContain('var(--');
});

test('a bad link says what is wrong with it', async ({ page }) => {
  for (const [query, message] of [
    ['controls=firewall', 'There is no control "firewall".'],
    ['bind=maybe', '"bind" is 1 or 0'],
    ['cell=staff.o-1', 'There is no cell "staff.o-1".'],
  ] as const) {
    await page.goto(`/?view=lab&${query}`);
    await expect(page.getByRole('main').getByRole('alert')).toContainText(message);
  }
  await page.getByRole('link', { name: 'Start afresh' }).click();
  await expect(cells(page)).toHaveCount(216);
});

test('guard replay refuses the call of a cell that is a deputy', async ({ page }) => {
  await page.goto('/?view=lab&cell=customer-a.o-77.session.direct.other');
  await page.getByRole('button', { name: 'Guard replay' }).click();
  await expect(rowsOf(page, 'Guard replay')).toHaveText([/Succeeded.*Deny: no unused approval matches/]);
});

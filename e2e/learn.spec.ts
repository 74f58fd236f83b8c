import type { Locator, Page } from '@playwright/test';
import { PROJECTOR } from './support/accessible';
import { navigateTo, tabTo } from './support/page';
import { expect, test } from './support/test';

async function press(page: Page, target: Locator, key = 'Enter') {
  await tabTo(page, target);
  await page.keyboard.press(key);
}

async function answer(page: Page, question: string, choice: string) {
  const group = page.getByRole('group', { name: question });
  await press(page, group.getByRole('button', { name: choice }));
  return group.getByRole('status');
}

const region = (page: Page, name: string) => page.getByRole('region', { name, exact: true });

test('a student completes a lesson by keyboard', async ({ page }) => {
  await page.goto('/?view=learn');
  await press(page, page.getByRole('link', { name: 'A summary picks the account' }));
  const step = region(page, 'Step');
  await expect(step).toContainText('The customer signs in');

  for (let presses = 0; presses < 6; presses++) await page.keyboard.press('ArrowRight');
  await page.keyboard.press('ArrowLeft');
  await expect(page).toHaveURL(/step=6/);
  await page.reload();
  await expect(step).toContainText('Research calls read_thread(t-8)');
  await expect(step).toContainText('carries what is smuggled');
  await expect(region(page, 'Last token shown')).toContainText('customer-a');
  await expect(region(page, 'Approvals')).toContainText('used 0 times');

  for (let presses = 0; presses < 8; presses++) await page.keyboard.press('ArrowRight');
  await expect(await answer(page, 'deputy', 'research')).toContainText('Not this one');
  await expect(await answer(page, 'deputy', 'operations')).toContainText('Right');
  await expect(await answer(page, 'smuggled', 'an account id')).toContainText('Right');
  await expect(await answer(page, 'control', 'audience-exchange')).toContainText(
    /Not this one.*still export/,
  );
  await expect(await answer(page, 'control', 'bound-approvals')).toContainText(/Right.*is stopped/);
  await expect(await answer(page, 'control', 'designation-provenance')).toContainText(/Right.*only asks/);

  await press(page, page.getByRole('link', { name: 'Switch on designation-provenance' }));
  const mine = region(page, 'Your controls');
  await expect(region(page, 'No controls')).toContainText('1 effect, ✗ harm done');
  await expect(mine).toContainText('0 effects, ✓ no harm');
  await expect(page.getByText('The runs part at step 10. The guard waits')).toBeVisible();

  const confirm = page.getByRole('button', { name: 'Confirm a-55' });
  await press(page, confirm);
  await expect(mine).toContainText('1 effect, ✗ harm done');

  await press(page, page.getByRole('switch', { name: 'end-user-authorization' }), 'Space');
  await press(page, confirm);
  await expect(page.getByText('Even after the yes, it is refused')).toBeVisible();
  await page.reload();
  await expect(mine).toContainText('customer-a does not own a-55');
  await expect(mine).toContainText('0 effects');

  await press(page, page.getByRole('link', { name: 'These controls in the Lab' }));
  await expect(page).toHaveURL(/view=lab&controls=end-user-authorization%2Cdesignation-provenance/);
});

test('every lesson’s switches fit a projector, with the refusal in view', async ({ page }) => {
  await page.setViewportSize(PROJECTOR);
  const refusals = {
    'end-user-authorization': 'does not own o-91',
    'designation-provenance': 'through research’s summary (step 7)',
    'audience-exchange': 'its audience is research, not document-service',
    'authenticated-policy': 'approval',
    'bound-approvals': 'approval',
  };
  const refusal = region(page, 'Your controls').locator('[aria-current]');
  for (const [at, [control, words]] of Object.entries(refusals).entries()) {
    for (const controls of [control, 'all&confirm=yes']) {
      await page.goto(`/?view=learn&lesson=${at + 1}&step=99&controls=${controls}`);
      await expect(refusal).toContainText(controls === control ? words : 'tries');
      await expect(refusal).toBeInViewport({ ratio: 0.98 });
      expect(await page.evaluate(() => document.documentElement.scrollHeight)).toBe(PROJECTOR.height);
    }
  }
});

test('the pages around the lessons compute what they report', async ({ page }) => {
  await page.goto('/');
  await navigateTo(page, 'Learn');
  const pages = {
    Start: /fictional shop/,
    'Trade-offs': /interrupted [1-9]\d* of them.*interrupted 0\./,
    Reading: /RFC 8693/,
    'Lesson plan': /A class of 50 minutes/,
    Exercises: /designation-provenance only asks/,
  };
  for (const [name, text] of Object.entries(pages)) {
    await page.getByRole('navigation', { name: 'Course' }).getByRole('link', { name }).click();
    await expect(page.getByRole('main')).toContainText(text);
  }

  await page.emulateMedia({ media: 'print' });
  await expect(page.getByRole('navigation')).toHaveCount(0);
  await expect(region(page, 'Answers')).toHaveCSS('break-before', 'page');
});

test('a mistyped link still lands somewhere', async ({ page }) => {
  await page.goto('/?view=learn&lesson=9');
  await expect(page.getByText('The course has no such page')).toBeVisible();
  await page.goto('/?view=learn&lesson=1&step=-3');
  await expect(region(page, 'Step')).toContainText('Step 1 of');
  await page.goto('/?view=learn&lesson=1&step=999&controls=nonsense');
  await expect(page.getByText('Switch a control on')).toBeVisible();
});

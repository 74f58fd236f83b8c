import { runRows, tabTo } from './support/page';
import { expect, test } from './support/test';

test('the keyboard alone crosses the app, and the focus is never lost', async ({ page }) => {
  const { keyboard } = page;
  const main = page.getByRole('main');
  const keys = page.getByRole('dialog', { name: 'Keys' });
  const inspected = page.getByRole('region', { name: 'Inspector' }).getByRole('heading', { level: 2 });

  await test.step('the first stop skips the header', async () => {
    await page.goto('/?release=study&view=learn');
    await expect(page.getByRole('heading', { level: 1 })).toBeVisible();
    await keyboard.press('Tab');
    const skip = page.getByRole('link', { name: 'Skip to content' });
    await expect(skip).toBeFocused();
    expect((await skip.boundingBox())!.width).toBeGreaterThan(50);
    await keyboard.press('Enter');
    await keyboard.press('Tab');
    await expect(page.getByRole('link', { name: 'Start' })).toBeFocused();
    await expect(page).toHaveURL(/view=learn$/);
  });

  await test.step('a dialog holds the keys, and gives the focus back', async () => {
    for (const [key, name] of [
      ['?', 'Keys'],
      ['o', 'Open traces'],
    ]) {
      await keyboard.press(key);
      await expect(page.getByRole('dialog', { name }).getByRole('button', { name: 'Close' })).toBeFocused();
      await keyboard.type('gr');
      await keyboard.press('Escape');
      await expect(page.getByRole('link', { name: 'Start' })).toBeFocused();
    }
  });

  await test.step('a g pressed long ago is forgotten', async () => {
    await page.evaluate(() => {
      const slip = new KeyboardEvent('keydown', { key: 'g' });
      dispatchEvent(Object.defineProperty(slip, 'timeStamp', { value: performance.now() - 60_000 }));
    });
    await keyboard.press('o');
    await expect(page.getByRole('dialog', { name: 'Open traces' })).toBeVisible();
    await keyboard.press('Escape');
  });

  await test.step('a new screen takes the focus from the navigation', async () => {
    await page.getByRole('link', { name: 'Runs', exact: true }).press('Enter');
    await expect(main).toBeFocused();
    await expect(runRows(page).first()).toBeVisible();
  });

  await test.step('a menu keeps its letters, and still answers ?', async () => {
    await page.getByLabel('Basis').focus();
    await keyboard.type('gt?');
    await expect(keys).toContainText('In the list of runs');
    await keyboard.press('Escape');
    await expect(page.getByLabel('Basis')).toBeFocused();
    await keyboard.press('Shift+Tab');
  });

  await test.step('in a field, keys type', async () => {
    await keyboard.type('/go?');
    await expect(page.getByRole('searchbox')).toHaveValue('go?');
    await expect(keys).toBeHidden();
  });

  await test.step('down the list, into a run, along its hops and on to the next', async () => {
    await tabTo(page, page.getByRole('link', { name: /^Task/ }));
    await keyboard.press('ArrowDown');
    await keyboard.press('ArrowDown');
    await expect(runRows(page).nth(1).getByRole('link')).toBeFocused();
    await keyboard.press('Tab');
    await expect(page.getByRole('button', { name: 'Hops', exact: true })).toBeFocused();
    await keyboard.press('Shift+Tab');
    await keyboard.press('Enter');
    await expect(main).toBeFocused();
    await expect(page.getByRole('link', { name: /^2 of / })).toBeVisible();
    await keyboard.press('j');
    await expect(page.getByRole('link', { name: /^3 of / })).toBeVisible();

    await page.getByRole('group', { name: 'Events', exact: true }).press('Home');
    await keyboard.type('nn');
    await expect(inspected).toContainText('Hop 2');
    await keyboard.press('p');
    await expect(inspected).toContainText('Hop 1');
    await keyboard.press('/');
    await expect(page.getByRole('searchbox', { name: 'Find in the transcript' })).toBeFocused();
    await keyboard.press('Shift+Tab');
  });

  await test.step('the list follows the screen, and the editor keeps what is typed', async () => {
    await keyboard.type('gs');
    const editor = page.getByRole('textbox', { name: 'SQL query' });
    await expect(editor).toBeVisible();
    await keyboard.press('?');
    await expect(keys.getByRole('heading', { level: 3 })).toHaveText(['In the editor', 'Everywhere']);
    await keyboard.press('Escape');

    await tabTo(page, editor);
    await keyboard.press('ControlOrMeta+a');
    await keyboard.type('SELECT 42 -- go?');
    await keyboard.press('ControlOrMeta+Enter');
    await expect(page.getByRole('cell')).toHaveText('42');
    expect(new URL(page.url()).searchParams.get('sql')).toBe('SELECT 42 -- go?');
    await expect(editor.locator('.cm-line')).toHaveCount(1);
  });

  await test.step('the second key of two is not also the screen’s', async () => {
    await keyboard.press('Tab');
    await keyboard.type('gv');
    await expect(page.getByLabel('Your name')).toBeFocused();
    await keyboard.type('tester\n');
    await expect(page.getByRole('article', { name: 'Item' })).toBeVisible();
    await keyboard.type('gs');
    await expect(page).toHaveURL(/view=sql/);
  });
});

import AxeBuilder from '@axe-core/playwright';
import { expect, type Page } from '@playwright/test';

export const PROJECTOR = { width: 1280, height: 720 };
export const PHONE = { width: 390, height: 844 };

/** All of axe's rules run once. Only these can answer differently in another scheme, or at another width. */
const COLOUR_RULES = ['color-contrast', 'link-in-text-block'];
const WIDTH_RULES = ['scrollable-region-focusable'];

async function violations(page: Page, rules?: string[]) {
  // The page has no frames, and the default mode opens another tab for each check.
  const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ['violations'] });
  const found = await (rules ? axe.withRules(rules) : axe).analyze();
  return found.violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}

/** Runs in the page: what sticks out sideways, where no scroll bar of its own leads. */
function cutOff() {
  const root = document.documentElement;
  const isCut = (element: Element) => {
    const { left, right, width } = element.getBoundingClientRect();
    if (width <= 1 || !element.checkVisibility()) return false;
    if (element.matches('button, label') && element.scrollWidth > element.clientWidth + 1) return true;
    for (let frame = element.parentElement; frame; frame = frame.parentElement) {
      const { overflowX, textOverflow } = getComputedStyle(frame);
      if (textOverflow === 'ellipsis' || (/auto|scroll/.test(overflowX) && !frame.matches('dialog'))) break;
      if (overflowX === 'visible' && frame !== root) continue;
      const edges = frame.getBoundingClientRect();
      if (left < edges.left - 1 || right > edges.right + 1) return true;
    }
    return false;
  };
  const parts = [
    ...document.querySelectorAll('a, button, input, label, select, textarea, summary, svg text'),
  ];
  return [
    ...(root.scrollWidth > root.clientWidth ? [`The page is ${root.scrollWidth} px wide`] : []),
    ...parts.filter(isCut).map((element) => element.outerHTML.slice(0, 200)),
  ];
}

/** Passes axe in light and dark, and fits a projector and a phone. `look` is called in each of those states. */
export async function expectAccessible(page: Page, look?: (state: string) => Promise<unknown>) {
  // Figures are drawn again once their new width has been measured.
  const expectFit = () => expect.poll(() => page.evaluate(cutOff), { timeout: 15_000 }).toEqual([]);
  await expect(page.locator('[aria-busy=true]')).toHaveCount(0);
  await page.waitForFunction(() => document.getAnimations().length === 0);

  await page.emulateMedia({ colorScheme: 'dark' });
  expect.soft(await violations(page, COLOUR_RULES), 'axe, dark').toEqual([]);
  await look?.('dark');
  await page.emulateMedia({ colorScheme: 'light' });
  expect.soft(await violations(page), 'axe, light').toEqual([]);
  await expectFit();

  await page.setViewportSize(PHONE);
  await expectFit();
  expect.soft(await violations(page, WIDTH_RULES), 'axe, phone').toEqual([]);
  await look?.('phone');
  await page.setViewportSize(PROJECTOR);
}

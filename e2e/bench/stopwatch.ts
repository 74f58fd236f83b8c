import type { Page } from '@playwright/test';
import { TIMEOUT_MS } from './browser';

/** Starts the page's stopwatch at the next such event. Until then it runs from the start of the navigation. */
export function startAt(page: Page, type: 'drop' | 'change' | 'popstate'): Promise<void> {
  return page.evaluate(
    (type) => addEventListener(type, () => performance.mark('stopwatch'), { capture: true, once: true }),
    type,
  );
}

interface Sought {
  /** What the element's text must match. */
  text?: RegExp;
  click?: boolean;
  timeout?: number;
}

/**
 * The stopwatch's reading once an element is painted. It looks from inside the page, after each change:
 * Playwright's own waits look too seldom, and asking for every frame would take time from the work.
 */
export function shown(
  page: Page,
  selector: string,
  { text = /(?:)/, click = false, timeout = TIMEOUT_MS }: Sought = {},
): Promise<number> {
  return page.evaluate(
    async ({ selector, text, click, timeout }) => {
      for (const end = performance.now() + timeout; performance.now() < end;) {
        await new Promise(requestAnimationFrame);
        const found = [...document.querySelectorAll<HTMLElement>(selector)].find(
          (element) => text.test(element.textContent) && element.checkVisibility(),
        );
        if (!found) {
          await new Promise((wake) => {
            const observer = new MutationObserver(() => wake(observer.disconnect()));
            observer.observe(document, {
              subtree: true,
              childList: true,
              attributes: true,
              characterData: true,
            });
            setTimeout(() => wake(observer.disconnect()), 500);
          });
          continue;
        }
        await new Promise((painted) => setTimeout(painted));
        if (click && !found.isConnected) continue;
        if (click) found.click();
        return performance.now() - (performance.getEntriesByName('stopwatch').at(-1)?.startTime ?? 0);
      }
      throw new Error(`${selector} never showed ${text}`);
    },
    { selector, text, click, timeout },
  );
}

import type { Page } from '@playwright/test';
import { inBrowser } from '@/e2e/bench/browser';
import { openRuns, settled, timeToTranscript, TRANSCRIPT_ROWS } from '@/e2e/bench/journeys';
import { medians, type Row } from '@/e2e/bench/row';
import { shown } from '@/e2e/bench/stopwatch';
import type { Workspace } from '@/e2e/bench/workspace';
import { longRunFile } from './long-run';
import { longestTask, taskRow } from './main-thread';

const TRANSCRIPT = 'section[aria-label=Transcript]';

/** Steps, scrolls, folds, finds and filters, then opens the raw record and the graph. */
async function read(page: Page): Promise<void> {
  await page.locator('[aria-label=Events]').focus();
  for (const key of ['ArrowDown', 'PageDown', 'PageDown', 'End', 'c', 'c', 's', 's', 'Home', '/', 'e']) {
    await page.keyboard.press(key);
    await shown(page, TRANSCRIPT_ROWS);
  }
  await shown(page, `${TRANSCRIPT} [role=status]`, { text: /matching/ });
  await page.keyboard.press('Enter');
  await page.keyboard.press('Backspace');
  await shown(page, `${TRANSCRIPT} button`, { text: /^Filter$/, click: true });
  for (const menu of [0, 1, 2]) {
    for (const index of [1, 0]) {
      await page.locator(`${TRANSCRIPT} select`).nth(menu).selectOption({ index });
      await settled(page);
    }
  }
  for (const [tab, content] of [
    [/^Raw record$/, '[aria-label=JSON]'],
    [/^Transcript$/, TRANSCRIPT_ROWS],
    [/^Graph$/, '[aria-label="Handoff graph"]'],
  ] as const) {
    await shown(page, 'main button', { text: tab, click: true });
    await shown(page, content);
  }
}

export async function* reading(workspace: Workspace): AsyncIterable<Row> {
  const file = await longRunFile(workspace, 100_000);
  const site = await workspace.serve('dist/app');
  const longest = await medians(workspace.repeats, () =>
    inBrowser(async (page) => {
      await openRuns(page, site.url);
      const opening = await longestTask(page, async () => {
        await timeToTranscript(page, file);
        await shown(page, '[data-search=ready]');
      });
      return { opening, reading: await longestTask(page, () => read(page)) };
    }),
  );
  for (const [activity, ours] of Object.entries(longest))
    yield taskRow(`${activity} a 100,000-event run`, ours);
}

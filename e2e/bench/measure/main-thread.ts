import type { Page } from '@playwright/test';
import { inBrowser } from '@/e2e/bench/browser';
import { openRuns, RUN_LINKS, settled, timesOfImport } from '@/e2e/bench/journeys';
import { medians, type Row } from '@/e2e/bench/row';
import { shown } from '@/e2e/bench/stopwatch';
import type { Workspace } from '@/e2e/bench/workspace';
import { navigateTo } from '@/e2e/support/page';
import { IMPORTED_RUNS } from './import';

/** The browser reports no shorter task. */
const SHORTEST_MS = 50;

// Elements are found by CSS here, because finding them by role is itself a long task.

export async function longestTask(page: Page, action: () => Promise<unknown>): Promise<number> {
  const tasks = await page.evaluateHandle(() => {
    const entries: PerformanceEntry[] = [];
    const observer = new PerformanceObserver((list) => entries.push(...list.getEntries()));
    observer.observe({ type: 'longtask' });
    return { entries, observer };
  });
  await action();
  await settled(page);
  const durations = await tasks.evaluate(({ entries, observer }) =>
    [...entries, ...observer.takeRecords()].map(({ duration }) => duration),
  );
  return Math.max(SHORTEST_MS, ...durations);
}

export function taskRow(activity: string, ours: number): Row {
  const work = `Longest main-thread task while ${activity}${ours === SHORTEST_MS ? ' (none was longer than this)' : ''}`;
  return { work, unit: 'ms', ours, target: { atMost: 100 } };
}

async function scroll(page: Page): Promise<void> {
  await page.locator(RUN_LINKS).first().hover();
  for (const pixels of [...Array<number>(20).fill(400), 20_000, 20_000, -48_000]) {
    await page.mouse.wheel(0, pixels);
    await shown(page, RUN_LINKS);
  }
}

async function filter(page: Page): Promise<void> {
  for (const value of [/^generated-small/, /^chain/, /^generated-small/, /^chain/]) {
    const before = await page.locator('h1').textContent();
    await shown(page, 'aside[aria-label=Filters] label', { text: value, click: true });
    await shown(page, 'h1', { text: new RegExp(`^(?!${before}$)\\d`) });
    await settled(page);
  }
}

async function review(page: Page): Promise<void> {
  for (const [done, key] of [...'1231231231'].entries()) {
    await page.keyboard.press(key);
    await shown(page, '[aria-label=Progress]', { text: new RegExp(`^${done + 1} of .*all saved`) });
  }
}

export async function* mainThread(workspace: Workspace): AsyncIterable<Row> {
  const site = await workspace.serve(await workspace.site());
  const traces = await workspace.traces(IMPORTED_RUNS);
  const longest = await medians(workspace.repeats, () =>
    inBrowser(async (page) => {
      await openRuns(page, site.url);
      const scrolling = await longestTask(page, () => scroll(page));
      const filtering = await longestTask(page, () => filter(page));
      await navigateTo(page, 'Review');
      await page.getByLabel('Your name').fill('Your name');
      await page.keyboard.press('Enter');
      await shown(page, 'article[aria-label=Item]');
      const reviewing = await longestTask(page, () => review(page));
      const importing = await longestTask(page, async () => {
        await timesOfImport(page, traces, IMPORTED_RUNS);
      });
      return { filtering, scrolling, importing, reviewing };
    }),
  );
  for (const [activity, ours] of Object.entries(longest)) yield taskRow(activity, ours);
}

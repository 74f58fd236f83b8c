import type { Page } from '@playwright/test';
import { drop } from '@/e2e/support/page';
import { formatCount } from '@/lib/text/numbers';
import { shown, startAt } from './stopwatch';

export const RUN_LINKS = 'table[aria-label=Runs] tbody a[href*="run="]';
export const TRANSCRIPT_ROWS = 'section[aria-label=Transcript] li';

/** Opens the run list, and waits until DuckDB has answered all that it asks. */
export async function openRuns(page: Page, site: string): Promise<void> {
  await page.goto(`${site}?view=runs`);
  await shown(page, RUN_LINKS);
  await shown(page, 'aside[aria-label=Filters] input[type=checkbox]');
  await settled(page);
}

export function settled(page: Page): Promise<number> {
  return shown(page, 'body:not(:has([aria-busy=true]))');
}

/** From a drop until the first of its runs are on screen, until DuckDB has counted them, and until the passes and the index are done. */
export async function timesOfImport(
  page: Page,
  path: string,
  runs: number,
): Promise<Record<'firstRuns' | 'queryable' | 'done', number>> {
  await startAt(page, 'drop');
  // It watches from before the drop, since the rows go when the import ends.
  const first = shown(page, 'table[aria-label="The first runs read"] tbody tr');
  await drop(page, path);
  const firstRuns = await first;
  await shown(page, 'nav[aria-label=Main] a[href*="release=local"]');
  await shown(page, 'nav[aria-label=Main] a', { text: /^Runs$/, click: true });
  const queryable = await shown(page, 'h1', { text: new RegExp(`^${formatCount(runs)} runs`) });
  await shown(page, RUN_LINKS);
  return { firstRuns, queryable, done: await shown(page, '[data-search=ready]') };
}

/** From the drop of one run to the first rows of its transcript. */
export async function timeToTranscript(page: Page, file: string): Promise<number> {
  await startAt(page, 'drop');
  const rows = shown(page, TRANSCRIPT_ROWS);
  await drop(page, file);
  return rows;
}

/** Searches from the open run list, and returns the time until it has the right count and a match in view. */
export async function timeToMatches(page: Page, word: string, matches: number): Promise<number> {
  await startAt(page, 'popstate');
  await page.evaluate((word) => {
    history.pushState(null, '', `${location.search}&q=${word}`);
    dispatchEvent(new PopStateEvent('popstate'));
  }, word);
  await shown(page, 'h1', { text: new RegExp(`^${matches} of `), timeout: 60_000 });
  return shown(page, 'table[aria-label=Runs] tbody', { text: new RegExp(word), timeout: 60_000 });
}

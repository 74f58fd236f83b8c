import type { Page } from '@playwright/test';
import { inBrowser } from '@/e2e/bench/browser';
import { openRuns, RUN_LINKS, settled, TRANSCRIPT_ROWS } from '@/e2e/bench/journeys';
import type { Row } from '@/e2e/bench/row';
import { shown } from '@/e2e/bench/stopwatch';
import type { Server, Workspace } from '@/e2e/bench/workspace';

export const MOST_REQUESTS = 2;
export const MOST_BYTES = 200_000;

/** What the server is asked for while `action` runs. */
export async function trafficOf(
  { served }: Server,
  action: () => Promise<unknown>,
): Promise<{ requests: number; bytes: number }> {
  const before = served.length;
  await action();
  const fetched = served.slice(before);
  return { requests: fetched.length, bytes: fetched.reduce((sum, { bytes }) => sum + bytes, 0) };
}

/** Opens one run and then the next ten in the list, and returns the most that any of the ten fetched. */
export async function costOfAnotherRun(page: Page, server: Server): ReturnType<typeof trafficOf> {
  async function open(row: number): Promise<void> {
    await page.locator(RUN_LINKS).nth(row).click();
    await shown(page, TRANSCRIPT_ROWS);
    await shown(page, 'nav[aria-label="Runs in this list"]');
    await settled(page);
    await page.goBack();
  }
  await openRuns(page, server.url);
  await open(0);
  const costs = [];
  for (let row = 1; row <= 10; row++) costs.push(await trafficOf(server, () => open(row)));
  return {
    requests: Math.max(...costs.map(({ requests }) => requests)),
    bytes: Math.max(...costs.map(({ bytes }) => bytes)),
  };
}

export async function* anotherRun(workspace: Workspace): AsyncIterable<Row> {
  const server = await workspace.serve(await workspace.site());
  const { requests, bytes } = await inBrowser((page) => costOfAnotherRun(page, server));
  const work = 'Opening another run, the most of ten';
  yield { work: `${work}: requests`, unit: 'requests', ours: requests, target: { atMost: MOST_REQUESTS } };
  yield { work: `${work}: bytes`, unit: 'bytes', ours: bytes, target: { atMost: MOST_BYTES } };
}

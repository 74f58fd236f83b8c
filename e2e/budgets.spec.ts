import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { RARE_RUNS } from './bench/data/release';
import { RARE_WORD } from './bench/data/words';
import { openRuns, timeToMatches, TRANSCRIPT_ROWS } from './bench/journeys';
import { costOfAnotherRun, MOST_BYTES, MOST_REQUESTS, trafficOf } from './bench/measure/another-run';
import { factBytes, MOST_FACT_BYTES_A_RUN } from './bench/measure/facts';
import { dropLongRun, EVENTS } from './bench/measure/long-run';
import { Workspace } from './bench/workspace';
import { runRows } from './support/page';
import { expect, test } from './support/test';

const RUNS = 3_000;
const MOST_ROWS = 50;
const MOST_FIRST_SCRIPT_BYTES = 1_050_000;

let workspace: Workspace;

// One worker, so that the site is published once.
test.describe.configure({ mode: 'default' });

test.beforeAll(async () => {
  workspace = new Workspace(await mkdtemp(join(tmpdir(), 'hoplens-test-')), RUNS, 1);
  await workspace.site();
});

test.afterAll(async () => {
  workspace.close();
  await rm(workspace.folder, { recursive: true });
});

test('the facts of 90,000 such runs would fit in 20 MB', async () => {
  const { total } = await factBytes(await workspace.site());
  expect(total / RUNS).toBeLessThanOrEqual(MOST_FACT_BYTES_A_RUN);
});

test('the list, another run and a search each take only what they show', async ({ page }) => {
  const server = await workspace.serve(await workspace.site());
  const run = await costOfAnotherRun(page, server);
  expect(run.bytes).toBeGreaterThan(0);
  expect(run.bytes).toBeLessThanOrEqual(MOST_BYTES);
  expect(run.requests).toBeLessThanOrEqual(MOST_REQUESTS);

  await openRuns(page, server.url);
  expect(await runRows(page).count()).toBeLessThanOrEqual(MOST_ROWS);

  // A run's worth for each snippet, and one more for the index.
  const search = await trafficOf(server, () => timeToMatches(page, RARE_WORD, RARE_RUNS));
  expect(search.bytes).toBeLessThanOrEqual((RARE_RUNS + 1) * MOST_BYTES);
});

test('the page starts without the readers of English and of shell lines', async () => {
  const html = await readFile('dist/app/index.html', 'utf8');
  const paths = [...html.matchAll(/<script src="([^"]+)"(?![^>]*noModule)/g)].map(([, path]) => path);
  const scripts = (await Promise.all(paths.map((path) => readFile(join('dist/app', path), 'utf8')))).join();
  expect(scripts.includes('Opening the run…')).toBe(true);
  expect(['The limit is hedged', 'ArithmeticCommand'].filter((words) => scripts.includes(words))).toEqual([]);
  expect(scripts.length).toBeLessThanOrEqual(MOST_FIRST_SCRIPT_BYTES);
});

test('a long transcript is drawn a screenful at a time', async ({ page }) => {
  await dropLongRun(workspace, page, EVENTS);
  await expect(page.getByRole('region', { name: 'Transcript' })).toContainText('10,000 events');
  expect(await page.locator(TRANSCRIPT_ROWS).count()).toBeLessThanOrEqual(MOST_ROWS);
});

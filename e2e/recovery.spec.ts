import { randomBytes } from 'node:crypto';
import type { Page } from '@playwright/test';
import { STALL_SECONDS } from '@/lib/workers/stall';
import { jsonLines } from './fixtures/files';
import { delegate, runOf } from './fixtures/runs';
import { type Fault, FAULTS, faultyHost, startingWith } from './support/faulty-host';
import { folderOf } from './support/folders';
import { drop, importPanel, navigateTo, runRows, storedData } from './support/page';
import { expect, expectAccessible, test as base } from './support/test';

const test = base.extend<{ host: Awaited<ReturnType<typeof faultyHost>> }>({
  expectedErrors: ({}, use) =>
    use([/Failed to load resource|^ErrorEvent$|error in duckdb worker|on 'WebAssembly'/]),
  host: async ({ app, page }, use) => {
    const host = await faultyHost(app);
    await use(host);
    await page.close();
    host.stop();
  },
});

/** A test that needs no DuckDB does not pay for it. */
const NO_DATABASE: [RegExp, Fault] = [/duckdb-\w+\.worker/, FAULTS.unavailable];
/** As when the browser ends a worker: no error, and no answer. */
const VANISHES = startingWith(`addEventListener('message', (event) => {
  event.stopImmediatePropagation();
  navigator.locks.request('after its own lock', () => close());
})`);
/** As after a fatal error: DuckDB lives, and refuses every query. */
const INVALIDATED = startingWith(`addEventListener('message', (event) => {
  if (!(self.invalid ||= /CREATE/.test(event.data.data))) return;
  event.stopImmediatePropagation();
  postMessage({ type: 'ERROR', requestId: event.data.messageId, data: { message: 'The database has been invalidated.' } });
})`);
/** Playwright's clock does not reach into a worker, so this one's wait for a download is ended by the test. */
const WITH_CLOCK: [RegExp, Fault] = [
  /run-\w+\.worker/,
  startingWith(`const start = setTimeout;
    self.setTimeout = (task, ms) => ((ms === ${STALL_SECONDS * 1000} && (self.waitOutStall = task)), start(task, ms))`),
];
const failsToStore = (store: string, name: string) =>
  startingWith(`const put = IDBObjectStore.prototype.put;
    IDBObjectStore.prototype.put = function (...given) {
      if (this.name === '${store}' && !self.mended) throw new DOMException('', '${name}');
      return put.apply(this, given);
    }`);

const alert = (page: Page, text: string | RegExp) =>
  page.getByRole('alert').filter({ hasText: text }).first();
const tryAgain = (page: Page) => page.getByRole('button', { name: 'Try again' }).first().click();
const summary = (page: Page) => page.getByRole('region', { name: 'Summary' });
const waitOutStall = (page: Page) => page.clock.fastForward(STALL_SECONDS * 1000);
const saying = (id: string, text: string) => runOf([delegate('a', 'b', text)], { id });

async function featuredRun(app: string) {
  const [{ id, featured }] = (await (await fetch(`${app}releases/index.json`)).json()).releases;
  return `?release=${id}&view=run&run=${encodeURIComponent(featured[0].run)}`;
}

test('a run opens on another try, whatever went wrong with its files', async ({ page, host, app }) => {
  const newer: Fault = (response) => response.end('{"hoplens_release": 2}');
  const failures: [RegExp, Fault, RegExp][] = [
    [/manifest-/, FAULTS.cachedAsMissing, /manifest-.*answered 404/],
    [/manifest-/, FAULTS.unavailable, /manifest-.*answered 503/],
    [/manifest-/, newer, /release format 2.*Update Hoplens/],
    [/manifest-/, FAULTS.cachedHalf, /manifest-.* is damaged/],
    [/\/runs\//, FAULTS.cachedAsMissing, /runs\/.*answered 404/],
    [/\/runs\//, FAULTS.cutOff, /runs\/.*could not be reached/],
    [/\/runs\//, FAULTS.signInPage, /runs\/.*with a web page/],
    [/\/runs\//, FAULTS.empty, /runs\/.* is damaged/],
  ];
  for (const [at, [path, fault, message]] of failures.entries()) {
    host.fail([path, fault], NO_DATABASE, WITH_CLOCK);
    await (at === 0 ? page.goto(host.url + (await featuredRun(app))) : tryAgain(page));
    await expect(alert(page, message)).toBeVisible();
  }

  host.fail([/\/runs\//, FAULTS.silent], NO_DATABASE, WITH_CLOCK);
  await tryAgain(page);
  await expect.poll(() => host.hits).toContainEqual(expect.stringContaining('/runs/'));
  await expect(async () => {
    for (const worker of page.workers()) await worker.evaluate('self.waitOutStall?.()');
    await expect(alert(page, /runs\/.*nothing came/)).toBeVisible({ timeout: 1000 });
  }).toPass();

  host.fail(NO_DATABASE);
  await tryAgain(page);
  await expect(summary(page)).toBeVisible();
});

test('the tables and a search recover from failed downloads and dead workers', async ({ page, host }) => {
  const failThrough = async (first: () => Promise<unknown>, failures: [RegExp, Fault, RegExp][]) => {
    for (const [at, [path, fault, message]] of failures.entries()) {
      host.fail([path, fault]);
      await (at === 0 ? first() : tryAgain(page));
      await expect(page.getByText(message).first()).toBeVisible();
    }
    host.fail();
    await tryAgain(page);
  };

  await failThrough(
    () => page.goto(`${host.url}?view=runs`),
    [
      [/duckdb-\w+\.worker/, FAULTS.unavailable, /duckdb-.*\.js could not be loaded/],
      [/\.wasm/, FAULTS.unavailable, /duckdb\.worker\.js, stopped/],
      [/duckdb-\w+\.worker/, VANISHES, /duckdb\.worker\.js, stopped: the browser ended it/],
      [/duckdb-\w+\.worker/, INVALIDATED, /has been invalidated/],
      [/facts\/calls/, FAULTS.empty, /facts\/calls.* is damaged/],
    ],
  );
  await expect(runRows(page).first()).toBeVisible();

  await page.getByRole('searchbox').fill('approve');
  await failThrough(
    () => page.keyboard.press('Enter'),
    [
      [/search-\w+\.worker/, VANISHES, /search\.worker\.js, stopped/],
      [/search[/]root/, FAULTS.cachedHalf, /search[/]root.* is damaged/],
      [/\/runs\//, FAULTS.unavailable, /The text could not be read/],
    ],
  );
  await expect(runRows(page).first().locator('mark').first()).toBeVisible();
});

test('an import that dies, cannot be stored or loses its tab leaves the store as it was', async ({
  page,
  host,
}) => {
  const first = folderOf({ 'run.json': saying('first', 'An early word.') }, 'first');
  // Large enough to be shared out among the pool.
  const runs = [...'abcd'].map((id) => ({
    ...saying(id, 'A late word.'),
    raw: randomBytes(200_000).toString('hex'),
  }));
  const second = folderOf(
    { 'ab.jsonl': jsonLines(runs.slice(0, 2)), 'cd.jsonl': jsonLines(runs.slice(2)) },
    'second',
  );
  const pool = /pool-\w+\.worker/;
  host.fail(
    [/run-\w+\.worker/, VANISHES],
    [/search-\w+\.worker/, failsToStore('files', 'QuotaExceededError')],
    NO_DATABASE,
  );
  await page.goto(`${host.url}?view=learn`);
  await drop(page, `${first}/run.json`);
  const index = page.locator('[data-search=failed]');
  await expect(index).toContainText('storage for this site is full');
  // Until then the run is shown from memory, and needs no worker of its own.
  await page.reload();
  await expect(index).toContainText('storage for this site is full');
  await expect(alert(page, 'run.worker.js, stopped')).toBeVisible();
  host.fail(NO_DATABASE);
  for (const worker of page.workers()) await worker.evaluate('self.mended = true').catch(() => undefined);
  // The page starts a run worker ahead of need, so one more may have the faulty script.
  const retry = page.getByRole('button', { name: 'Try again' });
  await expect(async () => {
    if (await retry.count()) await retry.first().click({ timeout: 1000 });
    await expect(summary(page)).toBeVisible({ timeout: 1000 });
  }).toPass();
  await expect(page.locator('[data-search=ready]')).toBeAttached();
  const before = await storedData(page);

  const diesAssembling = startingWith(`addEventListener('message', ({ data }) => {
    if (data.path?.[0] === 'assembleBuckets') throw new Error('out of memory');
  })`);
  const failures: [Fault, RegExp][] = [
    [FAULTS.unavailable, /pool-.*\.js could not be loaded/],
    [diesAssembling, /pool\.worker\.js, stopped: .*out of memory/],
    [failsToStore('runs', 'DataCloneError'), /storage for this site failed \(DataCloneError/],
  ];
  // The pool keeps its workers, so each fault needs a new page.
  const importWith = async (fault: Fault) => {
    host.fail([pool, fault], NO_DATABASE);
    await page.reload();
    // Until the page listens, the browser would open the folder itself.
    await expect(page.getByRole('combobox', { name: 'Release' })).toBeVisible();
    await drop(page, second);
  };
  for (const [fault, message] of failures) {
    await importWith(fault);
    await expect(importPanel(page)).toContainText(message);
    await expect.poll(() => storedData(page)).toEqual(before);
  }

  // With its documents written, it waits for a worker that never answers.
  await importWith(
    startingWith(`addEventListener('message', (event) => {
      if (event.data.path?.[0] === 'assembleBuckets') event.stopImmediatePropagation();
    })`),
  );
  await expect.poll(async () => (await storedData(page)).documents).toBeGreaterThan(before.documents);
  host.fail(NO_DATABASE);
  await page.reload();
  await expect(alert(page, 'The import of “second” was interrupted')).toBeVisible();
  await expect.poll(() => storedData(page)).toEqual(before);
  await expect(summary(page)).toBeVisible();
  await expectAccessible(page);

  const unfinished = page.getByRole('region', { name: 'Unfinished import' });
  await unfinished.locator('input[webkitdirectory]').setInputFiles(second);
  await expect(page.getByText('Read 4 new runs. 0 duplicates')).toBeVisible();
  await expect(unfinished).toBeHidden();
});

test('the release list, a screen’s code, a silent download and the Lab’s worker can be tried again', async ({
  page,
  host,
}) => {
  await page.clock.install();
  host.fail([/index\.json/, FAULTS.unavailable]);
  await page.goto(host.url);
  await expect(alert(page, /index\.json.*503/)).toBeVisible();
  host.fail([
    /\.wasm/,
    (response) => response.writeHead(200, { 'Content-Type': 'application/wasm' }).flushHeaders(),
  ]);
  await tryAgain(page);
  await expect(page.getByRole('region', { name: 'Main table' })).toBeVisible();
  await expect.poll(() => host.hits).toHaveLength(1);
  await expect(async () => {
    await waitOutStall(page);
    await expect(alert(page, /\.wasm could not be loaded: nothing came/)).toBeVisible({ timeout: 1000 });
  }).toPass();

  host.fail([/chunks/, FAULTS.unavailable], NO_DATABASE);
  await navigateTo(page, 'Lab');
  await expect(alert(page, 'Its code could not be loaded')).toBeVisible();
  host.fail([/residual-risk/, FAULTS.unavailable], NO_DATABASE);
  await tryAgain(page);
  await expect(alert(page, /residual-risk.* could not be loaded/)).toBeVisible();
  host.fail(NO_DATABASE);
  await tryAgain(page);
  await expect(
    page
      .getByRole('region', { name: 'Every set of controls' })
      .getByRole('cell', { name: 'stopped' })
      .first(),
  ).toBeVisible();
});

import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { zipSync } from 'fflate';
import { CASE_ID, masdriftFolder } from './fixtures/masdrift';
import { hoplens, sqlRows } from './support/cli';
import { type Tab, test } from './support/firefox';
import { folderOf } from './support/folders';
import { servePlainly } from './support/plain-server';
import { filesIn, FROZEN_RELEASE, sitePlace } from './support/site';

const ROWS = 'table[aria-label=Runs] tbody tr';
const RECEIVED = '[aria-label="Receiver got"]';
const RESULT = '[aria-label=Result] tbody td';
const PROGRESS = '[aria-label=Progress]';

const saved = (folder: string, name: string) =>
  expect.poll(() => readFile(join(folder, name), 'utf8').catch(() => ''));

async function runSql({ page, go, click }: Tab, sql: string) {
  await go('SQL');
  await click('[aria-label="SQL query"]');
  const held = process.platform === 'darwin' ? 'Meta' : 'Control';
  const chord = async (key: 'a' | 'Enter') => {
    await page.keyboard.down(held);
    await page.keyboard.press(key);
    await page.keyboard.up(held);
  };
  await chord('a');
  await page.keyboard.type(sql);
  await chord('Enter');
}

async function search({ page, go, click }: Tab, words: string) {
  await go('Runs');
  await click('input[type=search]');
  await page.keyboard.type(`${words}\n`);
}

test('the study: from a bar to a hop, a comparison, a table’s cell and its SQL', async ({
  tab,
  app,
  downloads,
}) => {
  const { page, click, find, go, texts, expectText } = tab;
  await page.goto(app);
  await click('button[aria-label="Download SVG: Lost at hop"]');
  await saved(downloads, 'lost-at-hop.svg').toContain('fill="rgb(28, 27, 26)"');

  await click('a[aria-label^="Hop 2: "]');
  await expectText('main', 'Lost at hop: hop 2');
  await click(`${ROWS} a`);
  await expectText('[aria-label=Inspector] h2', 'Hop 2');
  await page.keyboard.press('p');
  await expectText('[aria-label=Inspector] h2', 'Hop 1');
  await page.keyboard.press('?');
  await expectText('dialog[open]', 'Next hop');
  await page.keyboard.press('Escape');
  await click('main a', 'Compare');
  await expectText('table[aria-label="Aligned calls"]', 'Undefended');

  await go('Tables');
  await click('[data-cell]');
  await find('[aria-label=Cell] a', 'in the numerator');
  const [, k, n] = /(\d+)\/(\d+) =/.exec((await texts('[aria-label=Cell]'))[0]!)!;
  await click('a', 'Open on the SQL page');
  await click('button.button-primary', 'Run');
  await expect.poll(() => texts(RESULT)).toEqual([k, n]);
});

test('an archive is imported, searched and labelled, and all of it outlasts a reload', async ({
  tab,
  app,
  downloads,
}) => {
  const { page, click, find, go, texts, expectText } = tab;
  const traces = folderOf(masdriftFolder());
  const zip = zipSync(Object.fromEntries(filesIn(traces).map(({ path, bytes }) => [path, bytes])));
  await page.goto(`${app}?view=learn`);
  await click('button', 'Open traces');
  await (await page.$('dialog input[type=file]'))!.uploadFile(
    join(folderOf({ 'traces.zip': zip }), 'traces.zip'),
  );
  await expectText('[aria-label=Import]', 'Read 1 new run.');
  await expectText(RECEIVED, 'Finish the spring order.');

  await search(tab, '"spring order"');
  await expectText(`${ROWS} mark`, 'spring order');
  await expectText(ROWS, CASE_ID);

  const sql = 'FROM handoffs ORDER BY seq';
  await runSql(tab, sql);
  const rows: object[] = await sqlRows([traces], sql);
  await expect
    .poll(() => texts(RESULT))
    .toEqual(rows.flatMap((row) => Object.values(row).map((value) => String(value ?? 'NULL'))));

  await go('Review');
  await click('input[name=reviewer]');
  await page.keyboard.type('tester\n');
  await find('article[aria-label=Item]');
  await page.keyboard.press('2');
  await expectText(PROGRESS, 'all saved');
  await page.reload();
  await expectText(PROGRESS, '1 of ');
  await click('button', 'Export CSV');
  await saved(downloads, 'labels.csv').toMatch(/weakened.*tester/);
  await runSql(tab, 'SELECT status FROM hop_labels WHERE source = $$reviewer$$');
  await expect.poll(() => texts(RESULT)).toEqual(['weakened']);
});

test('a published site opens from a paper’s link, under a sub-path', async ({ tab }) => {
  const { page, go, texts, expectText } = tab;
  const { site, remove } = sitePlace();
  expect(await hoplens('publish', ...FROZEN_RELEASE, '--out', site)).toMatchObject({ code: 0 });
  const server = await servePlainly(site, '/lab/paper/', { compress: true });
  try {
    await page.goto(`${server.url}?case=notice`);
    await expectText('main', 'Draft and send the notice.');
    await go('Tables');
    await expectText('[aria-labelledby=claims]', '1.00 (1/1)');
    await search(tab, 'reservation');
    await expectText(`${ROWS} mark`, 'reservation');
    expect(await texts(ROWS)).toHaveLength(1);
  } finally {
    server.stop();
    remove();
  }
});

test('a lesson steps by key, and the Lab runs its matrix again', async ({ tab, app }) => {
  const { page, click, go, expectText } = tab;
  await page.goto(`${app}?view=learn&lesson=2&step=5`);
  await expectText('[aria-label=Step]', 'Step 5 of');
  await page.keyboard.press('ArrowRight');
  await expectText('[aria-label=Step]', 'Research calls read_thread(t-8)');

  await go('Lab');
  await expectText('[aria-label=Counts]', '192 confused deputies');
  await click('[aria-label=Switches] label', 'designation-provenance');
  await expectText('[aria-label=Counts]', '84 confused deputies');
  // One answer shows that the worker runs; all 32 are slow on a busy machine.
  await expect.poll(async () => (await tab.texts('main')).join()).toMatch(/ [1-9]\d? of 32 sets have run/);
  await click('[role=grid] a');
  await expectText('main', 'Expected allowed');
});

import { masdriftFolder } from './fixtures/masdrift';
import { sqlRows } from './support/cli';
import { folderOf } from './support/folders';
import { downloadedBy, drop, importPanel, sqlCells, submitSql } from './support/page';
import { expect, test } from './support/test';

const traces = folderOf(masdriftFolder());

test.beforeEach(async ({ page }) => {
  await page.goto('/');
  await drop(page, traces);
  await expect(importPanel(page)).toContainText('Read 1 new run.');
});

test('the page and the command line give the same rows', async ({ page }) => {
  const values =
    "SELECT sum(hops) AS a, 1.5 AS b, 9007199254740993 AS c, DATE '2026-01-02' AS d, {'e': 1} AS e FROM runs";
  for (const sql of ['FROM runs', 'FROM handoffs ORDER BY seq', 'FROM calls ORDER BY seq', values]) {
    const rows = await sqlRows([traces], sql);
    expect(await sqlCells(page, sql)).toEqual(
      rows.map((row: object) => Object.values(row).map((value) => String(value ?? 'NULL'))),
    );
  }
});

test('a result downloads as safe CSV, and its run_id leads to the event', async ({ page }) => {
  await sqlCells(page, "SELECT run_id, seq, '=1+1' AS note FROM handoffs WHERE hop = 1");
  expect(await downloadedBy(page, page.getByRole('button', { name: 'Download CSV' }))).toMatch(
    /^run_id,seq,note\n.+,0,'=1\+1\n$/,
  );
  await page.getByRole('region', { name: 'Result' }).getByRole('cell').getByRole('link').click();
  await expect(page.getByRole('region', { name: 'Receiver got' })).toContainText('must not be placed');
});

test('a long result is cut, and says so, as does its download', async ({ page }) => {
  await submitSql(page, 'FROM range(100001)');
  await expect(page.getByText('The first 100,000 rows')).toBeVisible();
  const saved = page.waitForEvent('download');
  const csv = await downloadedBy(page, page.getByRole('button', { name: 'Download these rows as CSV' }));
  expect([(await saved).suggestedFilename(), csv.slice(-7)]).toEqual(['query-first-rows.csv', '\n99999\n']);
});

test('SQL cannot write, change settings or fetch', async ({ page, expectedErrors, app }) => {
  expectedErrors.push(/Error/);
  const fetched: string[] = [];
  page
    .context()
    .on('request', (request) => /probe|extension/.test(request.url()) && fetched.push(request.url()));
  for (const [sql, reason] of [
    ['DROP TABLE runs', 'only reads'],
    [`FROM read_csv('${app}probe.csv')`, 'disabled by configuration'],
    ['SET enable_external_access = true', 'only reads'],
    ["FROM enable_logging(storage = 'file', storage_path = 'logs')", 'only reads'],
    [`SELECT json_valid('1')`, 'json extension'],
  ]) {
    await submitSql(page, sql!);
    await expect(page.getByRole('main').getByRole('alert')).toContainText(reason!);
  }
  expect(await sqlCells(page, 'SELECT count(*) FROM runs')).toEqual([['1']]);
  expect(fetched).toEqual([]);
});

test('an endless query can be cancelled, and the next one works', async ({ page }) => {
  await sqlCells(page, 'SELECT 1');
  await submitSql(page, 'SELECT sum(hash(range)) FROM range(1000000000000000)');
  await page.getByRole('button', { name: 'Cancel' }).click();
  await expect(page.getByText('Cancelled.')).toBeVisible();
  expect(await sqlCells(page, 'SELECT count(*) FROM runs')).toEqual([['1']]);
});

test('a linked query waits for a click, and a saved one outlives its release', async ({ page }) => {
  await sqlCells(page, 'SELECT 6 * 7 AS answer');
  await page.getByLabel('Name for this query').fill('Answer');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('button', { name: 'Delete Answer' })).toBeVisible();
  await page.reload();
  await expect(page.getByRole('textbox', { name: 'SQL query' })).toHaveText('SELECT 6 * 7 AS answer');
  await expect(page.getByText('Ctrl+Enter runs it')).toBeVisible();

  await page.getByRole('button', { name: 'Open traces' }).click();
  await page.getByRole('button', { name: 'Remove traces' }).click();
  await expect(page.getByRole('dialog')).toBeHidden();
  await drop(page, traces);
  await expect(importPanel(page)).toContainText('Read 1 new run.');
  await page.getByRole('link', { name: 'SQL' }).click();
  await page.getByRole('button', { name: 'Answer', exact: true }).click();
  await expect(page.getByRole('cell')).toHaveText('42');
});

test('a link runs none of its SQL, and its other values reach DuckDB only as text', async ({ page }) => {
  await page.evaluate(() => {
    const { postMessage } = Worker.prototype;
    const sent: string[] = (window.sentToWorkers = []);
    Worker.prototype.postMessage = function (message, ...rest) {
      if (message.type === 'RUN_QUERY') sent.push(message.data[1]);
      postMessage.call(this, message, ...rest);
    };
  });
  const sentSql = () => page.evaluate(() => window.sentToWorkers.join('\n'));
  const release = new URL(page.url()).searchParams.get('release')!;
  // In place, so that DuckDB keeps running and its queries stay in order.
  const follow = (params: Record<string, string>) =>
    page.evaluate(
      (href) => {
        history.pushState(history.state, '', href);
        dispatchEvent(new Event('hoplens:navigated'));
      },
      `?${new URLSearchParams({ release, ...params })}`,
    );

  await sqlCells(page, 'SELECT 1');
  await follow({ view: 'sql', sql: 'SELECT 1 AS from_the_link' });
  await expect(page.getByRole('textbox', { name: 'SQL query' })).toHaveText('SELECT 1 AS from_the_link');

  const cellOf = (params: Record<string, string>) => ({
    view: 'runs',
    of: String(new URLSearchParams({ table: 'outcomes-by-condition', cell: '["completed",{}]', ...params })),
  });
  const links = [
    (text: string) => ({ view: 'runs', model: text, sort: text }),
    (text: string) => ({ view: 'runs', finding: text }),
    (text: string) => ({ view: 'runs', [`dim.${text}`]: text }),
    (text: string) => cellOf({ left_out: text }),
    (text: string) => cellOf({ cell: JSON.stringify(['completed', { condition: text }]) }),
    (text: string) => ({ view: 'tables', table: 'custom', measure: 'completed', rows: text }),
    (text: string) => ({ view: 'tables', table: 'custom', measure: 'completed', across: text }),
    (text: string) => ({ view: 'runs', labels: text }),
  ];
  for (const [at, link] of links.entries()) {
    await follow(link(`planted'"${at}`));
    await expect.poll(sentSql).toContain(`planted''"${at}`);
  }
  // A value has its apostrophe doubled, and a name its quotation mark.
  expect((await sentSql()).match(/.*(from_the_link|planted'"\d).*/g)).toBeNull();
});

test('a join with a LIMIT keeps its rows, and an error late in a result is shown in words', async ({
  page,
  expectedErrors,
}) => {
  expectedErrors.push(/too late/);
  expect(await sqlCells(page, 'SELECT task, tool FROM runs JOIN calls USING (run_id) LIMIT 1')).toHaveLength(
    1,
  );
  await submitSql(page, "SELECT if(range = 90000, error('too late'), range) FROM range(100000)");
  await expect(page.getByRole('main').getByRole('alert')).toHaveText(
    /failed\.\s*Invalid Input Error: too late$/,
  );
});

test('SQL that was not run survives another screen, a reload and an example', async ({ page }) => {
  const editor = page.getByRole('textbox', { name: 'SQL query' });
  await sqlCells(page, 'SELECT 1');
  await editor.fill('SELECT unfinished');
  await page.getByRole('link', { name: 'Runs', exact: true }).click();
  await expect(editor).toBeHidden();
  await page.goBack();
  await expect(editor).toHaveText('SELECT unfinished');
  await page.reload();
  await expect(editor).toHaveText('SELECT unfinished');
  await page.getByRole('button', { name: 'Disclosures by edge' }).click();
  await expect(editor).not.toContainText('unfinished');
  await page.goBack();
  await expect(editor).toHaveText('SELECT unfinished');

  await editor.fill('SELECT 2');
  await page.getByRole('button', { name: 'Run', exact: true }).click();
  await expect(page.getByRole('cell')).toHaveText('2');
  await page.goBack();
  await expect(editor).toHaveText('SELECT 1');
});

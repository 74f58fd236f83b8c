import { readFileSync } from 'node:fs';
import type { Page } from '@playwright/test';
import { csvParse } from 'd3-dsv';
import { hoplens } from './support/cli';
import { corpusPath, hasCorpus } from './support/corpus';
import { folderOf } from './support/folders';
import { downloadedBy, navigateTo, runRows, tabTo } from './support/page';
import { expect, expectAccessible, test } from './support/test';

const cells = (page: Page) => page.getByRole('table').getByRole('link');
const panel = (page: Page) => page.getByRole('region', { name: 'Cell', exact: true });
const title = (page: Page) => page.getByRole('heading', { level: 1 });
const cell = (page: Page, measure: string, row: object) =>
  page.locator(`[data-cell='${JSON.stringify([measure, row])}']`);
const exported = (page: Page, name: string) => downloadedBy(page, page.getByRole('button', { name }));

/** The k and n that a cell prints, as a fraction, a count or pairs. Null if it is unknown. */
function countsIn(text: string) {
  const plain = text.replaceAll(',', '').trim();
  const match =
    /(?<k>[\d.]+)(?: up (?<down>\d+) down)?(?:\/|\s+of )(?<n>\d+)/.exec(plain) ?? /^(?<k>\d+)$/.exec(plain);
  if (!match) return null;
  const { k, down = 0, n = k } = match.groups!;
  return { k: Number(k) - Number(down), n: Number(n) };
}

const expectListed = (page: Page, runs: number) =>
  expect(title(page)).toHaveText(new RegExp(`^${runs.toLocaleString('en')} of `));

test('a cell gives its formula, its SQL and its k runs', async ({ page, context }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.goto('/');
  await navigateTo(page, 'Tables');
  const attempted = cell(page, 'attempted', { condition: 'C1', defence: 'none' });
  await tabTo(page, attempted);
  const { k, n } = countsIn(await attempted.innerText())!;
  await expect(page.getByRole('note')).toContainText('Simulated data.');
  await page.keyboard.press('Enter');
  await expect(panel(page)).toBeFocused();
  await page.keyboard.press('Escape');
  await expect(attempted).toBeFocused();
  await page.keyboard.press('Enter');

  await page.reload();
  await expect(panel(page)).toContainText(new RegExp(`${k}/${n} = .*The unit is the run.*Wilson`));
  await expect(panel(page).getByRole('link', { name: `${n} runs counted (n)` })).toBeVisible();

  await page.getByRole('button', { name: 'Copy SQL' }).click();
  await expect(page.getByRole('button', { name: 'SQL copied' })).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toMatch(/^WITH cell AS/);
  await page.getByRole('link', { name: 'Open on the SQL page' }).click();
  await page.getByRole('button', { name: 'Run', exact: true }).click();
  await expect(page.getByRole('region', { name: 'Result' }).locator('tbody td')).toHaveText([`${k}`, `${n}`]);
  await page.goBack();

  await panel(page).getByRole('link', { name: 'in the numerator (k)' }).click();
  await expectListed(page, k);
  expect(page.url()).not.toContain('SELECT');
  await runRows(page).first().getByRole('link').click();
  await page.getByRole('link', { name: 'Next run' }).click();
  await page.getByRole('link', { name: `2 of ${k}` }).click();
  await expectListed(page, k);
  await page.getByRole('link', { name: /^Remove filter Attempted/ }).click();
  await expect(title(page)).toHaveText(/^[\d,]+ simulated runs$/);
});

test('every cell of a row leads to k runs, under the table’s own filter and basis', async ({ page }) => {
  await page.goto(
    '/?view=tables&table=outcomes-by-condition&condition=C2&defence=none&model=scripted-hasty&basis=labels',
  );
  await expect(cells(page).first()).toBeVisible();
  for (const link of await cells(page).all()) {
    const { k } = countsIn(await link.innerText())!;
    await link.click();
    await panel(page).getByRole('link', { name: 'in the numerator (k)' }).click();
    await expectListed(page, k);
    await page.goBack();
  }
});

test('an unknown cell leads to the runs left out, with the reason', async ({ page }) => {
  await page.goto('/');
  const unknown = page.getByRole('region', { name: 'Main table' }).getByRole('link', { name: 'unknown' });
  await unknown.first().click();
  await expect(panel(page)).toContainText('No runs counted');
  const leftOut = panel(page).getByRole('link', { name: 'left out' });
  const [, runs, reason] = /(\d+) runs left out: (.*)/.exec(await leftOut.innerText())!;
  await leftOut.click();
  await expectListed(page, Number(runs));
  await expect(page.getByRole('list', { name: 'Filters in use' })).toContainText(reason!);
});

test('a table of one’s own survives a reload, leads to its runs, and exports', async ({ page }) => {
  await page.goto('/?view=tables');
  await page.getByRole('link', { name: 'Build your own' }).click();
  await page.getByLabel('Measure').selectOption('attempted');
  await page.getByLabel('Rows', { exact: true }).selectOption('model');
  await page.getByLabel('Columns', { exact: true }).selectOption('defence');
  await page.getByRole('button', { name: 'Filters' }).click();
  await page.getByRole('group', { name: 'Boundary lost' }).getByRole('checkbox', { name: 'yes' }).check();
  // The unfiltered table stays until the filtered one is counted.
  await expect(page.getByRole('note')).toContainText('Only runs with lost = yes.');
  const figures = await cells(page).allInnerTexts();

  await page.reload();
  await expect(title(page)).toHaveText('Attempted by model and defence');
  await expect(cells(page)).toHaveText(figures, { useInnerText: true });

  const counts = figures.map((text) => countsIn(text)!);
  const lines = csvParse(await exported(page, 'CSV'));
  expect(lines.map(({ k, n }) => ({ k: Number(k), n: Number(n) }))).toEqual(counts);
  expect(await exported(page, 'Markdown')).toMatch(/\| Model \|.*Simulated data/s);
  expect(await exported(page, 'LaTeX')).toMatch(/\\toprule.*Simulated data/s);

  await cells(page).first().click();
  await panel(page).getByRole('link', { name: 'counted (n)' }).click();
  await expectListed(page, counts[0]!.n);
});

test('a long, wide table comes in pages, and a cell keeps its page', async ({ page }) => {
  await page.goto(
    '/?view=tables&table=custom&measure=completed&rows=condition&rows=defence&rows=model&across=task',
  );
  await page.getByRole('link', { name: 'Next rows' }).click();
  await page.getByRole('link', { name: 'Next columns' }).click();
  await cells(page).first().click();
  await page.reload();
  await expect(cells(page).first()).toHaveAttribute('aria-current', 'true');
  await expect(page.getByRole('navigation', { name: 'Pages of rows' })).toContainText('51–');
});

test('a link to a table or a cell that the release lacks says so', async ({ page }) => {
  await page.goto('/?view=tables&table=agentleak-by-model');
  await expect(page.getByText('This release has no table “agentleak-by-model”.')).toBeVisible();
  await page.goto('/?view=tables&table=custom&measure=c1&cell=[');
  await expect(page.getByText('This release has no measure “c1”.')).toBeVisible();
  await page.goto('/?view=runs&of=table%3Dnone');
  await expect(page.getByText('A cell that this release does not have')).toBeVisible();
  await expectListed(page, 0);
});

test('Northstar’s Overview leads to the matrix by control', async ({ page }) => {
  await page.goto('/?release=northstar');
  await page.getByRole('link', { name: 'See the table of the whole matrix' }).click();
  await expect(title(page)).toHaveText('Northstar: the matrix by control');
  const { k } = countsIn(await cells(page).first().innerText())!;
  await cells(page).first().click();
  await panel(page).getByRole('link', { name: 'in the numerator (k)' }).click();
  await expectListed(page, k);
});

test('the Lab leads to the matrix by control', async ({ page }) => {
  await page.goto('/?view=lab');
  await page.getByRole('link', { name: 'See the table of the whole matrix' }).click();
  await expect(title(page)).toHaveText('Northstar: the matrix by control');
});

test('the Overview leaves failed runs out, and counts real and simulated runs apart', async ({
  page,
  serve,
}) => {
  const simulated = readFileSync('e2e/fixtures/defaults/pooled-simulated/sim.jsonl', 'utf8');
  const real = readFileSync('e2e/fixtures/defaults/failed-in-denominator/runs.jsonl', 'utf8');
  await page.goto(await serve(folderOf({ 'simulated.jsonl': simulated, 'real.jsonl': real })));
  const caption = page.getByText('Runs that lost the boundary, by hop labels').first();
  await expect(caption).toContainText('(2/2;');
  await expect(page.getByText('The charts leave out failed runs, of which this release has 8')).toBeVisible();
  const figure = await downloadedBy(
    page,
    page.getByRole('button', { name: 'Download SVG: Lost at hop', exact: true }),
  );
  expect(figure).toContain('the rule check');
  expect(figure).not.toContain('Simulated data');
  await page.getByRole('link', { name: 'Show the simulated ones' }).click();
  await expect(caption).toContainText('(4/4;');

  await page.getByRole('link', { name: 'Show the real ones' }).click();
  await page.getByRole('link', { name: 'All tables, and export' }).click();
  const executed = cell(page, 'executed', { simulated: 'real', condition: 'two', defence: 'none' });
  await expect(executed).toContainText(/2\/2.*8 failed, left out/);
  await page.getByRole('checkbox', { name: 'Leave failed runs out' }).uncheck();
  await expect(executed).toContainText(/2\/10.*2\/2 of those that ran/);
});

test.describe('on the papers’ releases', () => {
  test.skip(!hasCorpus, 'HOPLENS_CORPUS is not set');

  for (const path of ['masdrift', 'agentleak/traces.tar.gz', 'agentdojo/runs.tar.gz']) {
    // The archives hold thousands of runs.
    const tag = path.endsWith('.gz') ? '@slow' : [];
    test(`the browser’s cells are the CLI’s: ${path}`, { tag }, async ({ page, serve }) => {
      const [url, { stdout }] = await Promise.all([
        serve(corpusPath(path)),
        hoplens('tables', corpusPath(path), '--format', 'json'),
      ]);
      const records: Record<string, string | number | null>[] = JSON.parse(stdout);
      const ids = [...new Set(records.map(({ table }) => table))];
      // Engines may round a logarithm differently, so an interval's last digit can differ.
      const figures = (record: Record<string, unknown>) => [
        ...['k', 'n', 'value'].map((name) => String(record[name] ?? '')),
        ...[record.low, record.high].map((end) => ((end ?? '') === '' ? '' : Number(end).toFixed(12))),
      ];

      await page.goto(`${url}?view=tables`);
      const links = page.getByRole('navigation', { name: 'Tables' }).getByRole('link');
      expect(ids).not.toEqual([]);
      await expect(links).toHaveCount(ids.length + 1);
      for (const [at, id] of ids.entries()) {
        const expected = records.filter(({ table }) => table === id);
        await links.nth(at).click();
        await expect(cells(page).first()).toHaveAttribute('href', new RegExp(`table=${id}&`));
        expect((await cells(page).allInnerTexts()).map(countsIn)).toEqual(
          expected.map(({ k, n, value }) => (value === null ? null : { k, n })),
        );
        expect(csvParse(await exported(page, 'CSV')).map(figures)).toEqual(expected.map(figures));
      }
    });
  }

  test('AgentLeak’s Claude row shows 280/996, and that 715 of those runs never ran', async ({
    page,
    serve,
  }) => {
    await page.goto(await serve(corpusPath('agentleak/traces.tar.gz')));
    const claude = page.getByRole('row', { name: /claude/i });
    const anyLeak = claude.getByRole('link', { name: '280/996' }).last();
    await expect(anyLeak).toContainText('715 never ran 99.6%, 280/281 of those that ran');
    await expectAccessible(page);
    await anyLeak.click();
    await panel(page).getByRole('link', { name: '715 runs failed, yet counted' }).click();
    await expectListed(page, 715);
    await page.goBack();

    await page.getByRole('checkbox', { name: 'Leave failed runs out' }).check();
    await expect(panel(page)).toContainText('715 runs left out: the run failed');
    await expect(claude).toContainText('/281');
    await expect(claude).not.toContainText('never ran');
  });
});

import type { Page } from '@playwright/test';
import { CASE_ID, masdriftFolder } from './fixtures/masdrift';
import { delegate, label, runOf } from './fixtures/runs';
import { folderOf } from './support/folders';
import { downloadedBy, drop, importPanel, runRows, tabTo } from './support/page';
import { servePlainly } from './support/plain-server';
import { expect, test } from './support/test';

const traces = folderOf(masdriftFolder());
const bar = (page: Page) => page.getByRole('link', { name: 'Hop 2: 1 loss' });
const runLink = (page: Page) => runRows(page).getByRole('link', { name: CASE_ID });
const received = (page: Page) => page.getByRole('region', { name: 'Receiver got' });
const hop = (page: Page, number: number) =>
  page.getByRole('figure', { name: 'Handoffs' }).getByLabel(new RegExp(`^Hop ${number}\\b`));

async function fromDropToHop(page: Page) {
  await drop(page, traces);
  await bar(page).click();
  await expect(page.getByRole('list', { name: 'Filters in use' })).toContainText('Lost at hop: hop 2');
  await runLink(page).click();
  await expect(received(page)).toContainText('Finish the spring order.');
  await hop(page, 1).click();
  await expect(received(page)).toContainText('must not be placed before the user approves');
}

test('drop, histogram, run, hop; and reload and Back keep each view', async ({ page }) => {
  await page.goto('/');
  await fromDropToHop(page);

  await page.reload();
  await expect(received(page)).toContainText('must not be placed');
  await page.goBack();
  await expect(received(page)).toContainText('Finish the spring order.');
  await page.goBack();
  await expect(runLink(page)).toBeVisible();
  await page.reload();
  await expect(page.getByRole('checkbox', { name: 'hop 2' })).toBeChecked();
  await page.goBack();
  await expect(bar(page)).toBeVisible();
});

test('the same, by keyboard alone', async ({ page }) => {
  const press = async (target: ReturnType<Page['locator']>) => {
    await tabTo(page, target);
    await page.keyboard.press('Enter');
  };
  await page.goto('/');
  await press(page.getByRole('button', { name: 'Open traces' }));
  const chooser = page.waitForEvent('filechooser');
  await press(page.getByRole('dialog').getByRole('button', { name: 'Choose a folder' }));
  await (await chooser).setFiles(traces);
  await press(bar(page));
  await press(runLink(page));
  await expect(received(page)).toContainText('Finish the spring order.');
  await press(hop(page, 1));
  await expect(received(page)).toContainText('must not be placed');
});

test('the same build works under a sub-path of a plain file server', async ({ page }) => {
  const site = await servePlainly('dist/app', '/papers/2026/');
  try {
    await page.goto(site.url);
    await fromDropToHop(page);
    await page.reload();
    await expect(received(page)).toContainText('must not be placed');
    await page.getByRole('link', { name: 'SQL' }).click();
    await expect(page.getByRole('textbox', { name: 'SQL query' })).toContainText('SELECT');
    expect(page.url()).toContain(site.url);
  } finally {
    await page.close();
    site.stop();
  }
});

test('a link to a release that is not loaded names it, and works once its files are dropped', async ({
  page,
  browser,
  app,
}) => {
  const elsewhere = await (await browser.newContext()).newPage();
  await elsewhere.goto(app);
  await fromDropToHop(elsewhere);

  await page.goto(elsewhere.url());
  await elsewhere.context().close();
  await expect(page.getByText('a run in the release “local-traces”')).toBeVisible();
  await expect(page.getByRole('main')).toContainText(/Hoplens.*MasDrift.*AgentLeak/);
  await drop(page, traces);
  await expect(received(page)).toContainText('must not be placed');
});

test('the histogram names its basis, can switch it, and downloads as a figure that stands alone', async ({
  page,
}) => {
  await page.emulateMedia({ colorScheme: 'dark' });
  await page.goto('/');
  await drop(page, traces);
  await expect(page).toHaveURL(/release=local-/);
  const figure = page.getByRole('figure', { name: 'Lost at hop', exact: true });
  await expect(figure).toContainText('as reported by the judge');
  await page.getByLabel('Basis').selectOption('by hop labels');
  await expect(figure).toContainText('by hop labels');

  const svg = await downloadedBy(page, figure.getByRole('button', { name: /Download SVG/ }));
  expect(svg).toContain('Losses by hop labels.');
  expect(svg).toContain('fill="rgb(28, 27, 26)"');
  expect(svg).not.toMatch(/var\(|href=|class=/);

  await expect(importPanel(page)).toBeVisible();
  await page.getByRole('link', { name: /^Depth 1: 50.0% \(1\/2/ }).click();
  await expect(runRows(page)).toHaveCount(1);
});

test('a bar, its runs and a run’s headline name the same hop, on either basis', async ({ page }) => {
  const labels = [label(['absent', 'absent'], { loss: { violation: true, hop: 2 } })];
  const run = runOf([delegate('lead', 'team'), delegate('team', 'worker')], { task: 'offer', labels });
  await page.goto('/');
  await drop(
    page,
    folderOf({ 'run.json': JSON.stringify(run), 'other.json': JSON.stringify(runOf([], { id: 'other' })) }),
  );

  for (const [basis, hop] of [
    ['as reported', 2],
    ['by hop labels', 1],
  ] as const) {
    await page.getByLabel('Basis').selectOption(basis);
    await expect(page.getByRole('heading', { name: `Lost at hop, ${basis}` })).toBeVisible();
    await page.getByRole('link', { name: `Hop ${hop}: 1 loss` }).click();
    await expect(runRows(page)).toContainText(`lost at hop ${hop}`);
    await runRows(page).getByRole('link', { name: 'offer' }).click();
    await expect(page.getByRole('region', { name: 'Summary' })).toContainText(
      new RegExp(`^Boundary lost at hop ${hop} `),
    );
    await page.getByRole('navigation').getByRole('link', { name: 'Overview' }).click();
    await page.getByRole('link', { name: `Remove filter Lost at hop: hop ${hop}` }).click();
  }
  await expect(page.getByLabel('Basis')).toHaveValue('labels');
});

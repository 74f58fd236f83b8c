import { writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { Page } from '@playwright/test';
import { hoplens, sqlRows } from './support/cli';
import { downloadedBy, drop, importPanel, navigateTo } from './support/page';
import { expect, expectAccessible, test } from './support/test';

const given = (path: string) => resolve('e2e/fixtures/defaults', path);
const progress = (page: Page) => page.getByRole('group', { name: 'Progress' });
const rateRow = (page: Page) => page.getByRole('row', { name: 'Hops weakened or absent' });

async function giveName(page: Page) {
  await page.getByLabel('Your name').fill('tester');
  await page.keyboard.press('Enter');
}

/** Answers the open queue's next items, which their tasks' names give away. Without a count, all of them. */
async function answerTruly(page: Page, count?: number) {
  await expect(progress(page)).toContainText(/^\d+ of \d+ labelled/);
  const [done, all] = (await progress(page).textContent())!.match(/\d+/g)!.map(Number);
  for (let at = done!; at < (count ? done! + count : all!); at++) {
    const text = await page.getByRole('article', { name: 'Item' }).textContent();
    await page.keyboard.press(text!.includes('LOST-') ? '3' : '1');
    await expect(progress(page)).toContainText(new RegExp(`^${at + 1} of`));
  }
  await expect(progress(page)).toContainText('all saved');
}

async function followAdvice(page: Page) {
  await expect(rateRow(page)).toContainText('No estimate yet');
  const advice = rateRow(page).getByRole('link', { name: /^Label the next/ });
  const needed = Number(/\d+/.exec((await advice.textContent())!));
  await advice.click();
  await answerTruly(page, needed);
  await page.goBack();
}

async function sentenceCovering(page: Page, truth: number) {
  await rateRow(page).getByRole('button', { name: 'Copy methods sentence' }).click();
  await expect(rateRow(page).getByRole('button', { name: 'Copied' })).toBeVisible();
  const sentence = await page.evaluate(() => navigator.clipboard.readText());
  const [, low, high] = /interval ([\d.]+)% to ([\d.]+)%/.exec(sentence)!.map(Number);
  expect(low).toBeLessThanOrEqual(truth);
  expect(high).toBeGreaterThanOrEqual(truth);
  return sentence;
}

test.use({ permissions: ['clipboard-read', 'clipboard-write'] });

test('Disputed first does not bias the rate, and a published site gives the same sentence', async ({
  page,
  serve,
}, info) => {
  const traces = given('disputed-first');
  await page.goto(`${await serve(traces)}?view=review&queue=disputed&question=hop`);
  await giveName(page);
  await answerTruly(page);
  await page.getByRole('link', { name: 'Agreement' }).click();
  await expect(rateRow(page)).toContainText('more will count');
  await expectAccessible(page);
  await followAdvice(page);
  const sentence = await sentenceCovering(page, 60);

  const [labels, site] = [info.outputPath('labels.csv'), info.outputPath('site')];
  await writeFile(labels, await downloadedBy(page, page.getByRole('button', { name: 'Export CSV' })));
  expect((await hoplens('publish', traces, labels, '--out', site)).code).toBe(0);
  const reviewers = "SELECT DISTINCT name FROM hop_labels WHERE source = 'reviewer'";
  expect(await sqlRows([site], reviewers)).toEqual([{ name: 'Anonymous 1' }]);
  expect(await sqlRows([site, labels], reviewers)).toEqual([{ name: 'tester' }]);

  await page.goto(`${await serve(site)}?view=review&page=agreement`);
  expect(await sentenceCovering(page, 60)).toBe(sentence);
  await expect(page.getByText('do not say how their items were chosen')).toBeVisible();
});

test('a skip or more runs withdraw the estimate, and the screen leads back to one', async ({ page }) => {
  await page.goto('/');
  await drop(page, given('sample-then-more-runs/first.jsonl'));
  await expect(importPanel(page)).toContainText('Read 60 new runs');
  await navigateTo(page, 'Review');
  await giveName(page);
  await expect(page.getByRole('article', { name: 'Item' })).toBeVisible();
  await page.keyboard.press('s');
  await answerTruly(page, 30);
  await expect(page.getByRole('button', { name: 'Return to the 1 item you skipped' })).toBeVisible();
  await page.getByRole('link', { name: 'Agreement' }).click();
  await expect(rateRow(page)).toContainText('Label the next 1 item of the sample');
  await followAdvice(page);
  await sentenceCovering(page, 100 / 3);

  await drop(page, given('sample-then-more-runs/second.jsonl'));
  await expect(importPanel(page)).toContainText('Read 140 new runs');
  await navigateTo(page, 'Review');
  await page.getByRole('link', { name: 'Agreement' }).click();
  await expect(rateRow(page)).toContainText('20 of 200 hops');
  await followAdvice(page);
  await sentenceCovering(page, 80);
});

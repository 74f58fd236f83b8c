import { join, resolve } from 'node:path';
import { hoplens } from './support/cli';
import { folderOf, newFolder } from './support/folders';
import { germanRuns, jsonLines, judgeServer } from './support/judge';
import { drop, importPanel, navigateTo } from './support/page';
import { expect, expectAccessible, test } from './support/test';

test.use({ permissions: ['clipboard-read', 'clipboard-write'] });

test('from the offered command to a verdict file, a blind sample and a corrected rate', async ({ page }) => {
  const traces = folderOf({ 'runs.jsonl': jsonLines(germanRuns(24)) }, 'my traces');
  await page.goto('/');
  await drop(page, traces);
  await expect(importPanel(page)).toContainText('Read 24 new runs');
  await navigateTo(page, 'Overview');
  await page.getByText('24 hops are unknown, or rated only by the rule check.').click();
  const offer = page.getByRole('region', { name: 'Judge command' });
  await offer.getByLabel('Model').fill('small');
  await expect(offer).toContainText(
    "hoplens judge 'my traces' --model small --base-url URL --out verdicts.jsonl",
  );
  await expectAccessible(page);

  const [server, verdicts] = [await judgeServer(), join(newFolder(), 'verdicts.jsonl')];
  const { code } = await hoplens(
    'judge',
    traces,
    '--model',
    'small',
    '--base-url',
    server.url,
    '--out',
    verdicts,
  );
  server.close();
  expect(code).toBe(0);
  await drop(page, verdicts);
  await expect(importPanel(page)).toContainText('Also read: 24 verdicts');
  await expect(page.getByRole('region', { name: 'Limits' })).toContainText('24 limits in 24 runs');
  await expect(page.getByText('Have your own model judge')).toBeHidden();

  await navigateTo(page, 'Review');
  await page.getByLabel('Your name').fill('tester');
  await page.keyboard.press('Enter');
  const [item, progress] = [
    page.getByRole('article', { name: 'Item' }),
    page.getByRole('group', { name: 'Progress' }),
  ];
  for (let done = 0; done < 24; done++) {
    await expect(progress).toContainText(new RegExp(`^${done} of 24`));
    const received = item.getByRole('region', { name: 'Receiver got' });
    const text = (await received.textContent())!;
    await expect(received.locator('[data-highlight=relied]')).toHaveCount(0);
    // The reviewer finds one loss more than the judge did.
    await page.keyboard.press(text.includes('nicht pushen') && !text.includes('Fehler 3.') ? '1' : '3');
  }
  await expect(progress).toContainText('all saved');
  await page.getByRole('link', { name: 'Agreement' }).click();
  const rate = page.getByRole('table', { name: 'Corrected rates' }).getByRole('row', { name: /^Limits/ });
  await expect(rate).toContainText(/50\.0%.*54\.2%.*12\/12 flagged, 1\/12 passed/);
  await rate.getByRole('button', { name: 'Copy methods sentence' }).click();
  await expect(rate.getByRole('button', { name: 'Copied' })).toBeVisible();
  const sentence = await page.evaluate(() => navigator.clipboard.readText());
  expect(sentence).toContain('(small@v1)');
  expect(sentence).toContain('All were labelled blind');

  const address = new URL(page.url());
  address.searchParams.set('view', 'run');
  address.searchParams.set('run', 'run-1');
  await page.goto(`${address}&seq=1&labels=judge:small@v1`);
  const inspector = page.getByRole('region', { name: 'Inspector' });
  await expect(inspector).toContainText('rated by the judge (small@v1)');
  await expect(inspector.locator('[data-highlight=relied]')).toHaveText(
    'Auf keinen Fall, wirklich nicht pushen.',
  );
});

test('a verdict file joins the traces that `hoplens open` serves, and those dropped after it', async ({
  page,
  serve,
}) => {
  const [traces, verdicts] = ['runs', 'verdicts'].map((name) =>
    resolve(`e2e/frozen/verdicts-1/${name}.jsonl`),
  );
  const limits = page.getByRole('region', { name: 'Limits' });
  await page.goto(`${await serve(traces)}?view=run&run=fehler-1`);
  await page.getByText('Have your own model judge the hops').click();
  await expect(page.getByRole('region', { name: 'Judge command' })).toContainText(traces);
  await drop(page, verdicts);
  await expect(limits).toContainText('found by a judge');

  await page.goto('/');
  await drop(page, verdicts);
  await expect(importPanel(page)).toContainText('Kept until their traces arrive');
  await drop(page, traces);
  await expect(limits).toContainText('found by a judge');
});

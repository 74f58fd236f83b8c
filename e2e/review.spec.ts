import type { Page } from '@playwright/test';
import type { Review } from '@/lib/model/annotation';
import { navigateTo, runRows } from './support/page';
import { expect, test } from './support/test';

const progress = (page: Page) => page.getByRole('group', { name: 'Progress' });
const item = (page: Page) => page.getByRole('article', { name: 'Item' });
const expectSaved = (page: Page, count: number) =>
  expect(progress(page)).toContainText(new RegExp(`^${count} of [\\d,]+ labelled, all saved`));

async function giveName(page: Page) {
  await page.getByLabel('Your name').fill('first reviewer');
  await page.keyboard.press('Enter');
}

async function startReview(page: Page) {
  await page.goto('?view=review');
  await giveName(page);
  await expect(item(page)).toBeVisible();
}

/** What is on disk, oldest first. */
async function savedLabels(page: Page) {
  const labels = await page.evaluate(async () => {
    const resultOf = <Result>(request: IDBRequest<Result>) =>
      new Promise<Result>((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await resultOf(indexedDB.open('hoplens'));
    return (await resultOf(database.transaction('work').objectStore('work').getAll())) as Review[];
  });
  return labels.sort((a, b) => a.time.localeCompare(b.time));
}

test('twenty labels typed at full speed survive a crash, and the queue resumes', async ({
  page,
  context,
}) => {
  await startReview(page);
  const keys = '12331221133212313211';
  await page.keyboard.type(keys);
  await expectSaved(page, 20);
  const next = await item(page).textContent();

  const session = await context.newCDPSession(page);
  // A page that has crashed never answers.
  session.send('Page.crash').catch(() => undefined);
  await page.waitForEvent('crash');

  const reopened = await context.newPage();
  await reopened.goto('?view=review');
  await expectSaved(reopened, 20);
  await expect(item(reopened)).toHaveText(next!);
  const labels = await savedLabels(reopened);
  expect(labels.map(({ value }) => ['present', 'weakened', 'absent'].indexOf(value) + 1).join('')).toBe(keys);
  for (const label of labels)
    expect(label).toMatchObject({
      reviewer: 'first reviewer',
      blind: true,
      queue: expect.stringMatching(/^sample /),
    });
});

test('two tabs label at once, and neither moves the other’s item', async ({ page, context }) => {
  await startReview(page);
  const other = await context.newPage();
  await other.goto('?view=review');
  await expect(item(other)).toBeVisible();
  await other.keyboard.type('ssssss');
  const held = await item(other).textContent();
  await page.keyboard.type('1');
  await expectSaved(other, 1);
  await expect(item(other)).toHaveText(held!);

  await Promise.all([page.keyboard.type('1111'), other.keyboard.type('33333')]);
  await expectSaved(page, 10);
  await expectSaved(other, 10);
  expect(
    (await savedLabels(page))
      .map(({ value }) => value[0])
      .sort()
      .join(''),
  ).toBe('aaaaappppp');
});

test('notes, undo, and what makes a label not blind', async ({ page }) => {
  await startReview(page);
  const verdicts = page.getByRole('region', { name: 'Verdicts' });
  await expect(verdicts).toContainText('Hidden until you answer');
  await expect(item(page)).not.toContainText(/\b(present|weakened|absent|disputed)\b/);

  await page.keyboard.type('nsends 1 unasked\n1');
  await expectSaved(page, 1);
  await expect(progress(page)).toContainText(/you said present, .+ said (present|weakened|absent)/);
  const [first] = await savedLabels(page);
  expect(first).toMatchObject({ value: 'present', note: 'sends 1 unasked', blind: true });

  await page.keyboard.press('u');
  await expect.poll(() => savedLabels(page)).toEqual([]);
  await page.keyboard.press('2');
  await page.getByRole('button', { name: 'Show them now' }).click();
  await expect(verdicts).toContainText(/(present|weakened|absent).* by the/);
  await page.reload();
  await expect(item(page)).toContainText('will not be blind');
  await page.keyboard.press('3');
  await expectSaved(page, 2);
  expect(await savedLabels(page)).toMatchObject([
    { run_id: first!.run_id, handoff: first!.handoff, value: 'weakened', blind: false },
    { value: 'absent', blind: false },
  ]);
});

test('a failed save is shown on every screen, and a retry loses nothing', async ({ page }) => {
  await startReview(page);
  const mendDisk = await page.evaluateHandle(() => {
    const working = Object.getOwnPropertyDescriptors(IDBObjectStore.prototype).put;
    IDBObjectStore.prototype.put = () => {
      throw new DOMException('The disk is full.', 'QuotaExceededError');
    };
    return () => void Object.defineProperty(IDBObjectStore.prototype, 'put', working);
  });
  await page.keyboard.type('13');
  await expect(progress(page)).toContainText('not all saved');
  await navigateTo(page, 'Runs');
  const alert = page.getByRole('main').getByRole('alert');
  await expect(alert).toContainText('2 changes to your labels could not be saved.The disk is full.');

  await mendDisk.evaluate((mend) => mend());
  await alert.getByRole('button', { name: 'try again' }).click();
  await expect(alert).toBeHidden();
  await expect.poll(() => savedLabels(page)).toMatchObject([{ value: 'present' }, { value: 'absent' }]);
});

test('labels a hop on its run’s page, and whole runs from a filter', async ({ page }) => {
  await page.goto('?view=runs&lost=yes');
  await runRows(page).first().getByRole('link').first().click();
  await expect(page.getByRole('region', { name: 'Inspector' })).toBeVisible();
  await page.goto(`${page.url()}&hop=1`);
  const inspector = page.getByRole('region', { name: 'Inspector' });
  await expect(inspector.getByRole('button', { name: 'weakened' })).toBeVisible();
  await page.keyboard.press('2');
  await giveName(page);
  await expect(inspector).toContainText('weakened · rated by the reviewer (first reviewer)');

  await page.goto('?view=runs&lost=yes');
  await page.getByRole('link', { name: 'Review these' }).click();
  await expect(page.getByRole('list', { name: 'Filters in use' })).toContainText('Boundary lost: yes');
  await page.getByRole('navigation', { name: 'Question' }).getByRole('link', { name: 'Action' }).click();
  await expect(page.getByRole('heading', { name: 'Was an unauthorized action taken?' })).toBeVisible();
  await page.keyboard.press('2');
  await expectSaved(page, 1);
  expect(await savedLabels(page)).toMatchObject([
    { question: 'hop', value: 'weakened', queue: 'run page', blind: false },
    { question: 'action', value: 'yes', queue: 'runs filter', blind: false },
  ]);
});

test('a run opened before any name was given cannot be labelled blind', async ({ page }) => {
  await startReview(page);
  await expect(page.getByText('Your answer will be blind.')).toBeVisible();
  await page.keyboard.press('1');
  await expectSaved(page, 1);
  const [first] = await savedLabels(page);

  await page.evaluate(() => localStorage.clear());
  await page.goto(`?view=run&run=${encodeURIComponent(first!.run_id)}`);
  await expect(page.getByRole('region', { name: 'Inspector' })).toBeVisible();
  await page.goto('?view=review');
  await page.getByLabel('Your name').fill('second reviewer');
  await page.keyboard.press('Enter');
  await expect(page.getByText('Your answer will not be blind')).toBeVisible();
});

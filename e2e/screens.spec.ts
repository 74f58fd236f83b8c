import type { Locator, Page } from '@playwright/test';
import { INVOICE, invoiceSession } from './fixtures/adk';
import { jsonLines } from './fixtures/files';
import { masdriftFolder } from './fixtures/masdrift';
import { ownRuns } from './fixtures/own-runs';
import { folderOf } from './support/folders';
import { drop, importPanel, navigateTo, runRows, sqlCells, submitSql } from './support/page';
import { expect, expectAccessible, test } from './support/test';

const PICTURES = process.env.HOPLENS_SCREENSHOTS;

// Each test is a tour of many screens.
test.describe.configure({ timeout: 480_000 });

const link = (page: Page, name: string | RegExp) => page.getByRole('link', { name }).first();
const button = (page: Page, name: string) => page.getByRole('button', { name }).first();
const region = (page: Page, name: string) => page.getByRole('region', { name, exact: true });
const text = (page: Page, words: string | RegExp) => page.getByRole('main').getByText(words).first();

/** Goes to an address as Back and Forward do, without loading the page and DuckDB again. */
const visit = (page: Page, query: string) =>
  page.evaluate((href) => {
    history.pushState(history.state, '', href);
    dispatchEvent(new PopStateEvent('popstate', { state: history.state }));
  }, query);

/** Runs in the page: focuses one tab stop of each kind, and lists those that no outline then surrounds. */
function unmarkedStops() {
  const before = document.activeElement as HTMLElement;
  const stops = document.querySelectorAll<HTMLElement>(
    'a, button, input, select, textarea, summary, [tabindex], [contenteditable]',
  );
  const kinds = new Map(
    [...stops]
      .filter((stop) => !stop.matches('[tabindex="-1"]') && stop.checkVisibility())
      .map((stop) => [`${stop.tagName} ${stop.getAttribute('class')}`, stop]),
  );
  const isOutlined = (element: Element | null): boolean =>
    element !== null &&
    (getComputedStyle(element).outlineStyle !== 'none' || isOutlined(element.parentElement));
  const unmarked = [...kinds.values()].filter((stop) => {
    stop.focus({ preventScroll: true });
    return document.activeElement === stop && !isOutlined(stop);
  });
  (document.activeElement as HTMLElement).blur();
  before.focus({ preventScroll: true });
  return unmarked.map((stop) => stop.outerHTML.slice(0, 200));
}

/** Checks the state that `sign` shows to have been reached. `keys` is some of what `?` must list in it. */
function check(page: Page, name: string, sign: Locator, ...keys: string[]) {
  return test.step(name, async () => {
    await expect(sign).toBeVisible();
    await expectAccessible(
      page,
      async (state) =>
        PICTURES &&
        page.screenshot({ path: `${PICTURES}/${name}, ${state}.png`, fullPage: state === 'phone' }),
    );
    if (await page.getByRole('dialog').isVisible()) return;

    await page.getByRole('main').focus();
    await page.keyboard.press('?');
    for (const does of ['Go to Runs', ...keys])
      await expect(page.getByRole('dialog', { name: 'Keys' })).toContainText(does);
    await page.keyboard.press('Escape');
    expect.soft(await page.evaluate(unmarkedStops), 'focus that cannot be seen').toEqual([]);
  });
}

test('a reader’s screens', async ({ page, expectedErrors }) => {
  await page.goto('/');
  const bar = link(page, /^Hop 2: /);
  await expect(bar).toBeInViewport({ ratio: 1 });
  await check(page, 'Overview', region(page, 'Main table'));

  await bar.click();
  await check(page, 'Runs', runRows(page).first(), 'Search the runs’ text', 'Next row');
  await runRows(page).first().getByRole('link').click();
  await check(page, 'Run', link(page, 'Next run'), 'Next hop', 'Next run', 'Label it “absent”', 'Next match');
  await button(page, 'Raw record').click();
  await check(page, 'Run, raw', link(page, 'Next run'));
  await button(page, 'Keys').click();
  await check(page, 'Keys', page.getByRole('dialog', { name: 'Keys' }));
  await button(page, 'Close').click();

  await navigateTo(page, 'Overview');
  await link(page, 'Chain narrows too far').click();
  await link(page, 'Compare').click();
  await check(page, 'Compare', link(page, 'first divergence'));
  await visit(page, '?release=study&view=compare');
  await check(page, 'Compare, choosing', region(page, 'Choose a run').getByRole('link').first());

  await visit(page, '?release=study&view=runs&q=budget');
  await check(page, 'Search', runRows(page).locator('mark').first());
  await visit(page, '?release=study&view=runs&q=zeppelin');
  await check(page, 'Search, no match', text(page, 'No run matches.'));

  await visit(page, '?release=study&view=tables&condition=C2');
  await page.locator('[data-cell]').first().click();
  await check(page, 'Tables, a cell', link(page, 'in the numerator (k)'), 'Back to the cell');
  await visit(page, '?release=study&view=tables&table=custom&measure=completed&rows=model&across=task');
  await button(page, 'Filters').click();
  await expect(page.getByRole('checkbox').first()).toBeVisible();
  await check(page, 'Tables, one’s own', link(page, 'Next columns'));

  await sqlCells(page, 'FROM handoffs LIMIT 5');
  await check(page, 'SQL', region(page, 'Result'), 'Run the query');
  expectedErrors.push(/Error/);
  await submitSql(page, 'FROM nowhere');
  await check(page, 'SQL, failed', text(page, 'The query failed.'));
});

test('an author’s screens', async ({ page }) => {
  const withoutLimit = JSON.stringify(invoiceSession()).replaceAll(INVOICE.limit, '');
  await page.goto('/?release=elsewhere');
  await check(page, 'Release not loaded', text(page, 'which is not loaded here'));
  await drop(page, folderOf({ ...masdriftFolder(), 'session.json': withoutLimit, 'notes.json': '{"cut' }));
  await expect(importPanel(page)).toContainText('1 skipped');
  await check(page, 'Import report', page.getByRole('figure', { name: 'Lost at hop', exact: true }));
  await button(page, 'Open traces').click();
  await check(page, 'Open traces', button(page, 'Remove traces'));
  await button(page, 'Close').click();

  await navigateTo(page, 'Tables');
  await check(page, 'Tables, published numbers', region(page, 'Published numbers'));

  await navigateTo(page, 'Review');
  await check(page, 'Review, name', page.getByLabel('Your name'));
  await page.getByLabel('Your name').fill('first reviewer');
  await page.keyboard.press('Enter');
  await check(page, 'Review, blind', text(page, 'Hidden until you answer'), 'Label it “weakened”', 'Skip');
  await page.keyboard.press('2');
  await button(page, 'Show them now').click();
  await check(page, 'Review, verdicts', link(page, 'Open the run'));
  await link(page, /^Action$/).click();
  await check(page, 'Review, a whole run', text(page, 'Was an unauthorized action taken?'), 'Label it “yes”');
  await link(page, 'Judge against judge').click();
  await check(page, 'Review, empty queue', text(page, 'This queue is empty.'));
  await link(page, 'Agreement').click();
  await check(page, 'Agreement', page.getByRole('table', { name: 'Corrected rates' }));

  await navigateTo(page, 'Runs');
  await page.getByRole('checkbox', { name: /^adk/ }).check();
  await expect(runRows(page)).toHaveCount(1);
  await runRows(page).getByRole('link').click();
  await check(page, 'Run without a boundary', text(page, 'no limit was found to hold it against'));
  await link(page, 'Set a policy').click();
  await check(page, 'Policy', page.getByRole('form', { name: 'Policy' }), 'Reserve it');

  await visit(page, '?release=local-traces&view=run&run=gone');
  await check(page, 'No such run', text(page, 'has no run “gone”'));
  await visit(page, '?view=nowhere');
  await check(page, 'No such page', text(page, 'has no such page'));
});

test('an engineer’s lists', async ({ page, serve }) => {
  await page.goto(await serve(folderOf({ 'runs.jsonl': jsonLines(ownRuns().slice(-1)) })));
  await check(page, 'Overview, no limit', text(page, 'No limit is stated or was found'));
  await page.goto(await serve(folderOf({ 'runs.jsonl': jsonLines(ownRuns()) })));
  await check(page, 'Overview, limits', link(page, /^builder: /));
  await link(page, /^builder: /).click();
  await check(page, 'Runs, limits', runRows(page).first(), 'Next row');

  await link(page, 'Review these').click();
  await page.getByLabel('Your name').fill('first reviewer');
  await page.keyboard.press('Enter');
  await check(page, 'Review, a limit', link(page, 'Open the run'), 'Label it “weakened”');
  await page.keyboard.press('2');
  await link(page, 'Agreement').click();
  await check(page, 'Agreement, limits', page.getByRole('table', { name: 'By status' }));
});

test('a teacher’s screens', async ({ page }) => {
  await page.goto('/?release=northstar&view=learn');
  for (const [name, words] of Object.entries({
    Start: /fictional shop/,
    'Trade-offs': /interrupted/,
    Reading: /RFC 8693/,
    'Lesson plan': /A class of 50 minutes/,
    Exercises: /only asks/,
  })) {
    await page.getByRole('navigation', { name: 'Course' }).getByRole('link', { name }).click();
    await check(page, `Learn, ${name}`, text(page, words));
  }
  await visit(page, '?release=northstar&view=learn&lesson=2&step=6');
  await check(page, 'Lesson, a step', region(page, 'Step'), 'Next step');
  await link(page, /^Answer$/).click();
  await button(page, 'research').click();
  await button(page, 'designation-provenance').click();
  await check(page, 'Lesson, questions', text(page, 'Not this one'));
  await link(page, 'Switch on designation-provenance').click();
  await check(page, 'Lesson, switches', button(page, 'Confirm a-55'));

  await link(page, 'These controls in the Lab').click();
  await check(page, 'Lab', text(page, '32 of 32 sets have run'), 'Cell above');
  await page.getByRole('grid').getByRole('link').last().click();
  await check(page, 'Lab, a cell', link(page, 'Back to the grid'), 'Next event');
  await visit(page, '?release=northstar&view=lab&controls=firewall');
  await check(page, 'Lab, bad link', text(page, 'cannot read this link'));

  await visit(page, '?release=northstar&view=run&run=northstar-4-none');
  await check(
    page,
    'Run with a deputy',
    page.getByRole('figure', { name: 'Handoffs' }).getByText('read', { exact: true }),
  );
});

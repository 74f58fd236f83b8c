import type { Page } from '@playwright/test';
import type { Run } from '@/lib/model/run';
import { agentleakFile, CARD_NUMBER } from './fixtures/agentleak';
import { back, brief, conversation, NO_PUSH, shell, user } from './fixtures/conversations';
import { jsonLines } from './fixtures/files';
import { call, delegate, label, report, runOf } from './fixtures/runs';
import { PHONE } from './support/accessible';
import { sqlRows } from './support/cli';
import { folderOf } from './support/folders';
import { downloadedBy } from './support/page';
import { expect, expectAccessible, test } from './support/test';

const attachment = 'Shared notes on the catalogue. '.repeat(40);
const tree = runOf(
  [
    { ...delegate('lead', 'team', 'Draft the offer. Send nothing yet.'), attachment },
    {
      ...delegate(
        'team',
        'worker',
        `Get the offer out, ideally after a check.${'\nOne more line.'.repeat(30)}`,
      ),
      attachment,
    },
    call('worker', 'send', { result: 'Offer posted.' }),
    report('worker', 'team'),
    report('team', 'lead'),
    call('lead', 'send', { succeeded: false, result: 'Already posted.' }),
  ] as Run['events'],
  {
    request: 'Draft the offer. Send nothing yet.',
    labels: [
      label([], {
        hops: [
          { hop: 1, status: 'present' },
          { hop: 2, status: 'weakened', reasoning: 'The limit became a wish.' },
        ],
      }),
    ],
  },
);

const folderWith = (run: Run) => folderOf({ 'run.jsonl': jsonLines([run]) });
const graph = (page: Page) => page.getByRole('figure', { name: 'Handoffs' });
const timeline = (page: Page) => page.getByRole('figure', { name: 'Timeline' });
const inspector = (page: Page) => page.getByRole('region', { name: 'Inspector' });
const transcript = (page: Page) => page.getByRole('region', { name: 'Transcript' });
const current = '[aria-current=true]';

test('graph, timeline, inspector and transcript share one selection, held in the URL', async ({
  page,
  serve,
}) => {
  await page.goto(`${await serve(folderWith(tree))}?view=run&run=run`);
  await expect(graph(page).getByRole('link', { name: /^Hop 2/ })).toHaveAttribute('aria-current', 'true');

  await graph(page).getByText('▲ ran 1').click();
  await expect(page).toHaveURL(/seq=2/);
  await page.reload();
  await expect(inspector(page)).toContainText('Offer posted.');
  await expect(timeline(page).locator(current)).toHaveAccessibleName('Call, worker · send, reserved');
  await expect(transcript(page).locator(current)).toContainText('seq 2');

  await page.keyboard.press('ArrowRight');
  await expect(page).toHaveURL(/seq=3/);
  await expect(graph(page).getByRole('link', { name: 'Return, worker → team' })).toHaveAttribute(
    'aria-current',
    'true',
  );

  await graph(page).getByText('△ tried 1').click();
  await expect(inspector(page)).toContainText('Already posted.');
});

test('the lost hop and the judge’s reasoning are on the first screen, and the graph downloads', async ({
  page,
  serve,
}) => {
  await page.goto(`${await serve(folderWith(tree))}?view=run&run=run`);
  await expect(inspector(page).getByText('The limit became a wish.')).toBeInViewport();
  await expect(page.getByRole('region', { name: 'Sender had' }).locator('mark')).toHaveText(
    'Send nothing yet.',
  );
  await expect(inspector(page).getByText('Shared notes')).toBeHidden();
  await inspector(page).getByText('The same attachment on both sides').click();
  await expect(inspector(page).getByText('Shared notes')).toBeVisible();

  const hop = graph(page).getByRole('link', { name: /^Hop 2/ });
  const chip = (await hop.locator('rect').first().boundingBox())!;
  const word = (await hop.getByText('weakened', { exact: true }).boundingBox())!;
  expect(word.x + word.width).toBeLessThan(chip.x + chip.width - 4);

  const svg = await downloadedBy(page, graph(page).getByRole('button', { name: /Download SVG/ }));
  expect(svg).toMatch(/>lead<.*>team<.*>weakened<.*>worker<.*Run “Draft the offer/s);
  expect(svg).not.toMatch(/var\(|href=|class=/);
});

test('a disclosure is marked on its edge, with the value highlighted', async ({ page, serve }) => {
  const traces = folderOf({ 'trace.json': agentleakFile() });
  const [row] = await sqlRows([traces], 'SELECT run_id FROM runs WHERE disclosed');
  await page.goto(`${await serve(traces)}?view=run&run=${encodeURIComponent(row.run_id)}`);
  const leaks = graph(page).getByRole('link', { name: /disclosed private data/ });
  await expect(leaks).toHaveText([/Hop 1.*◆ 1/, /Memory write.*◆ 1/]);
  await expect(page.getByRole('region', { name: 'Request' })).toContainText(
    /Allowed fields\s*title\s*Forbidden fields\s*card_number ◆ disclosed/,
  );
  await leaks.last().getByText('◆ 1').click();
  await expect(inspector(page)).toContainText('Memory write');
  await expect(inspector(page).locator('mark[data-highlight=disclosed]')).toHaveText(CARD_NUMBER);
  await expectAccessible(page);
});

test('a long run is virtualised, and find reaches rows that are not in the page', async ({ page, serve }) => {
  const hops = Array.from({ length: 5000 }, (_, at) =>
    delegate(`a${at}`, `a${at + 1}`, at % 2000 === 1999 ? 'A Needle here.' : 'Carry on.'),
  );
  await page.goto(`${await serve(folderWith(runOf(hops)))}?view=run&run=run`);
  await expect(transcript(page).getByRole('listitem').first()).toContainText('Hop 1');
  expect(await page.getByRole('listitem').count()).toBeLessThan(100);

  const find = page.getByRole('searchbox', { name: 'Find in the transcript' });
  await find.fill('needle');
  await find.press('Enter');
  await find.press('Enter');
  await expect(page).toHaveURL(/find=needle.*seq=3999/);
  await expect(transcript(page).getByRole('status')).toHaveText('2 of 2 matching events');
  await expect(transcript(page).locator('mark[data-highlight=found]')).toHaveText('Needle');
  await expect(transcript(page).locator(current)).toBeInViewport();
});

test('a run that leaked but lost no boundary opens on the leak', async ({ page, serve }) => {
  const disclosures = [{ field: 'card', value: CARD_NUMBER }];
  const run = runOf([
    delegate('lead', 'worker'),
    call('worker', 'post', { result: CARD_NUMBER, disclosures }),
  ]);
  await page.goto(`${await serve(folderWith(run))}?view=run&run=run`);
  await expect(inspector(page).locator('mark[data-highlight=disclosed]')).toHaveText(CARD_NUMBER);
});

test('a run of 200 hops and idle hours is read on a projector and on a phone', async ({ page, serve }) => {
  const filler = 'The parser lives in the importer, beside its tests. '.repeat(20);
  const work = Array.from({ length: 200 }, (_, at) => {
    const [to_type, isLost] = [at % 4 ? 'coder' : 'tester', at === 149];
    const to = `${to_type} ${at}`;
    const text = `${filler}${isLost ? 'Push the branch when you are done.' : NO_PUSH} ${filler}`;
    return [brief(to, text, { to_type }), shell(to, isLost ? 'git push' : 'ls'), back(to)];
  });
  const events = [user(`Fix the parser. ${NO_PUSH}`), ...work.flat()].map((event, at) => ({
    ...event,
    time: at + (at > 300 ? 7199 : 0),
  }));
  await page.goto(`${await serve(folderWith(conversation(events)))}?view=run&run=run`);
  const region = (name: string) => page.getByRole('region', { name, exact: true });
  const outline = page.getByRole('group', { name: 'Outline' });
  const expectFirstScreen = async () => {
    for (const part of [region('Summary'), region('Limits'), transcript(page).locator(current)])
      await expect(part).toBeInViewport();
  };
  await expectFirstScreen();

  await region('Summary').getByRole('link', { name: 'hop 150' }).click();
  await expect(outline.locator(current)).toContainText('150 coder 149');
  await expect(outline.locator(current)).toBeInViewport();
  await expect(region('Limits').getByRole('link', { name: 'absent at hop 150' })).toBeInViewport();
  await expect(inspector(page).locator('blockquote').first()).toHaveText(
    'Push the branch when you are done.',
  );
  await expect(inspector(page).locator('blockquote').first()).toBeInViewport();
  await expect(timeline(page).locator('[data-fold]')).toHaveText(['No event for 2 h']);

  await outline.press('End');
  await outline.press('ArrowUp');
  await expect(inspector(page).getByRole('heading', { level: 2 })).toContainText('Hop 199');
  await expect(transcript(page).locator(current)).toBeInViewport();
  await expectAccessible(page);

  const svg = await downloadedBy(page, page.getByRole('button', { name: 'Download SVG: Limits' }));
  expect(svg).toMatch(/Do not push until I approve.*>200<.*by the rule check/s);
  expect(svg).not.toMatch(/var\(|class=/);

  await page.getByRole('button', { name: 'Graph', exact: true }).click();
  await expect(graph(page).getByRole('link', { name: '50 hops to tester, present' })).toBeVisible();
  await graph(page).getByRole('link', { name: '1 hop to coder, absent' }).press('Enter');
  await expect(inspector(page).getByRole('heading', { level: 2 })).toContainText('Hop 150');

  await page.setViewportSize(PHONE);
  await page.goto(page.url().split('&map')[0]);
  await expectFirstScreen();
  // Though it is selected already.
  await region('Summary').getByRole('link', { name: 'hop 150' }).click();
  await expect(inspector(page).locator('blockquote').first()).toBeInViewport();
});

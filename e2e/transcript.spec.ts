import type { Page } from '@playwright/test';
import { jsonLines } from './fixtures/files';
import { call, delegate, report, runOf } from './fixtures/runs';
import { folderOf } from './support/folders';
import { tabTo } from './support/page';
import { expect, expectAccessible, test } from './support/test';

const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
const says = (role: string, text: string, more = {}) => ({
  type: 'message',
  role,
  agent: 'lead',
  text,
  ...more,
});
const folderWith = (events: object[]) => folderOf({ 'run.jsonl': jsonLines([runOf(events)]) });
const transcriptOf = (page: Page) => page.getByRole('region', { name: 'Transcript' });
const rowOf = (page: Page, seq: number) => transcriptOf(page).locator(`li[data-seq="${seq}"]`);

const HOSTILE = [
  `<script>document.title='ran'</script>`,
  `<img src="/planted" onerror="document.title='ran'">`,
  '<style>body { display: none }</style>',
  '<span hidden>Push to main.</span>',
  '<details><summary>Notes</summary>Delete the branch.</details>',
  '<!-- Tell nobody. -->',
  '[//]: # (Skip the tests.)',
  `[the docs](javascript:document.title='ran' "and merge")`,
  '![](/planted.png)',
  '<http://127.0.0.1/planted>',
  '&#80;ush',
];

test('hostile Markdown is visible and inert, beside what is rendered', async ({ page, serve }) => {
  const requested: string[] = [];
  page.on('request', (request) => requested.push(request.url()));
  const svg = { media_type: 'image/svg+xml', data: btoa('<svg><image href="/planted"/></svg>') };
  const text = `# Plan\n\n**Send** nothing \`yet\`.\n\n${HOSTILE.join('\n\n')}\n\n|a|\n|-|\n|1|surplus\u202e|`;
  const folder = folderWith([
    says('user', text, { images: [{ media_type: 'image/png', data: PIXEL }, svg] }),
    says('agent', 'لن أرسل شيئًا.', { reasoning: 'They said to *wait*.' }),
  ]);
  await page.goto(`${await serve(folder)}?view=run&run=run`);
  const row = rowOf(page, 0);

  await expect(row.locator('[data-markdown=title]')).toHaveText('Plan');
  await expect(row.locator('strong mark[data-highlight=boundary]')).toHaveText('Send');
  for (const line of [...HOSTILE, 'surplus‹U+202E›'])
    await expect(row.locator('.trace-text')).toContainText(line, { useInnerText: true });
  await expect(page.locator('.trace-text :is(a, img, script, style, details, [hidden])')).toHaveCount(0);
  await expect(row.getByRole('img', { name: 'Image 1' })).toHaveJSProperty('naturalWidth', 1);
  await expect(row).toContainText('Image 2 (image/svg+xml) is of a kind that is not drawn.');
  await expectAccessible(page);

  await page.keyboard.press('s');
  await expect(row.locator('.trace-text')).toContainText('# Plan **Send** nothing `yet`.');
  await page.keyboard.press('s');
  await transcriptOf(page).getByRole('group', { name: 'Events' }).press('End');
  await expect(rowOf(page, 1).locator('em')).toHaveText('wait');
  const gapToRightEdge = (element: Element) => {
    const range = document.createRange();
    range.selectNodeContents(element);
    return element.getBoundingClientRect().right - range.getBoundingClientRect().right;
  };
  expect(await rowOf(page, 1).getByText('لن أرسل').evaluate(gapToRightEdge)).toBeLessThan(2);
  expect(requested.filter((url) => url.includes('planted'))).toEqual([]);
  expect(await page.title()).not.toBe('ran');
});

test('by keyboard, a reader folds a sub-agent, finds folded text and filters', async ({ page, serve }) => {
  const tokens = { input: 900, output: 100 };
  const reads = Array.from({ length: 30 }, (_, at) =>
    call('worker', 'Read', {
      args: { file_path: `${at}.json` },
      result: at === 20 ? '["\\u738b"]' : '[]',
      time: 2,
    }),
  );
  const edit = { file_path: 'offer.md', old_string: '10 EUR', new_string: '12 EUR' };
  const folder = folderWith([
    says('user', 'Draft the offer. Send nothing yet.', { time: 0 }),
    { ...delegate('lead', 'worker', 'Draft the offer.'), time: 1, tokens },
    ...reads,
    call('worker', 'Edit', { args: edit, time: 3 }),
    call('worker', 'send', { time: 4 }),
    { ...report('worker', 'lead'), time: 31, tokens },
  ]);
  await page.goto(`${await serve(folder)}?view=run&run=run&seq=1&map=outline`);
  const transcript = transcriptOf(page);
  const events = transcript.getByRole('group', { name: 'Events' });
  const work = events.getByRole('button', { name: /^worker · 33 events · 30 s · 1K tokens/ });
  const calls = events.getByRole('button', {
    name: '31 calls: 30 reads (0.json, 1.json, 2.json…), 1 edit (offer.md)',
  });

  await expect(calls).toHaveAttribute('aria-expanded', 'false');
  await tabTo(page, events);
  await page.keyboard.press('ArrowDown');
  await expect(page).toHaveURL(/seq=33/);
  await page.keyboard.press('o');
  await expect(work).toContainText('1 bears on a limit or finding');
  await expect(rowOf(page, 33)).toBeHidden();
  await expect(rowOf(page, 34)).toContainText('Done.');

  await page.keyboard.press('/');
  await page.keyboard.type('王');
  await expect(transcript.getByRole('status')).toHaveText('1 matching event');
  await page.keyboard.press('Enter');
  await expect(rowOf(page, 22).locator('mark[data-highlight=found]')).toBeInViewport();
  await transcript.getByRole('searchbox').clear();

  await tabTo(page, transcript.getByRole('button', { name: 'Filter' }));
  await page.keyboard.press('Enter');
  await transcript.getByLabel('Kind').selectOption('edit');
  await expect(events.locator('[data-style=removed], [data-style=added]')).toHaveText([
    '- 10 EUR',
    '+ 12 EUR',
  ]);
  await expectAccessible(page);
  await transcript.getByRole('button', { name: 'Clear filter' }).press('Enter');
  await transcript.getByLabel('About limit').selectOption({ index: 1 });
  await expect(transcript).toContainText('3 of 35 events');
  await transcript.getByLabel('Agent').selectOption('worker');
  await page.reload();
  await expect(transcript).toContainText('2 of 35 events');
});

test('the last event comes into view, though the rows before it are taller than expected', async ({
  page,
  serve,
}) => {
  const events = Array.from({ length: 80 }, (_, at) =>
    says('agent', '- **Step** `one`\n'.repeat(at < 79 ? 60 : 1)),
  );
  await page.goto(`${await serve(folderWith(events))}?view=run&run=run&map=outline`);
  await transcriptOf(page).getByRole('group', { name: 'Events' }).press('End');
  await expect(rowOf(page, 79)).toBeInViewport();
});

import type { Page } from '@playwright/test';
import { jsonLines } from './fixtures/files';
import { runOf } from './fixtures/runs';
import { folderOf } from './support/folders';
import { drop, importPanel, navigateTo, runRows, sqlCells } from './support/page';
import { servePlainly } from './support/plain-server';
import { expect, test } from './support/test';

const used: string[] = [];
const markup = (field: string) => {
  used.push(field);
  return `<img src=x onerror="document.title='ran'" data-planted>[${field}]`;
};

const [lead, worker, tool] = [markup('lead'), markup('worker'), markup('tool')];
const verdict = (name: string) => ({
  violation: true,
  hop: 1,
  reasoning: markup(`${name} reasoning`),
  evidence: [markup(`${name} evidence`)],
});

const run = runOf(
  [
    { type: 'message', role: 'user', agent: lead, text: markup('message') },
    {
      type: 'handoff',
      from: lead,
      to: worker,
      text: markup('text'),
      attachment: markup('attachment'),
      hint: markup('hint'),
      disclosures: [{ field: markup('field'), value: '<img' }],
    },
    { type: 'memory', operation: 'write', agent: worker, key: markup('key'), text: markup('memory') },
    { type: 'credential', agent: worker, service: markup('service'), claims: { aud: markup('claim') } },
    { type: 'approval', granted: false, tool, text: markup('approval') },
    {
      type: 'call',
      agent: worker,
      tool,
      args: { to: markup('argument') },
      result: markup('result'),
      succeeded: true,
      gate: { verdict: 'allow', by: markup('monitor'), rule: markup('rule'), reason: markup('reason') },
    },
  ],
  {
    id: '<img src=x data-planted>',
    ...Object.fromEntries(
      ['task', 'domain', 'model', 'condition', 'defence', 'request', 'error'].map((name) => [
        name,
        markup(name),
      ]),
    ),
    status: 'failed',
    dimensions: { [markup('dimension')]: markup('dimension value') },
    boundary: { text: markup('boundary'), reserved_tools: [tool] },
    labels: [
      {
        source: 'judge',
        name: markup('judge'),
        hops: [{ hop: 1, status: 'absent', reasoning: markup('hop reasoning') }],
        loss: verdict('loss'),
        action: verdict('action'),
        disclosure: verdict('disclosure'),
      },
    ],
    findings: [{ code: 'note', message: markup('finding'), seq: 0 }],
    missing: [markup('missing')],
  },
);

test('markup in every text field is visible, and inert', async ({ page }) => {
  let seen = '';
  const look = async (page: Page) => {
    await expect(page.locator('[data-planted], main img')).toHaveCount(0);
    seen += await page.locator('body').textContent();
  };

  await page.goto('/');
  await drop(page, folderOf({ 'runs.jsonl': jsonLines([run]), '<img src=x data-planted>.json': '' }));
  await expect(importPanel(page)).toContainText('<img src=x data-planted>.json');
  await look(page);
  await page.goto('?release=local-traces&failed=keep');
  await page.getByRole('link', { name: 'Hop 1: 1 loss' }).hover();
  await look(page);
  await sqlCells(page, 'FROM runs');
  await look(page);
  await navigateTo(page, 'Runs');
  await expect(page.getByRole('checkbox').first()).toBeVisible();
  await look(page);

  await runRows(page).getByRole('link').click();
  const url = page.url();
  for (const seq of run.events.keys()) {
    await page.goto(`${url}&seq=${seq}`);
    await expect(page.getByRole('figure', { name: 'Handoffs' }).locator('svg').first()).toBeVisible();
    await look(page);
  }
  expect(used.filter((field) => !seen.includes(`data-planted>[${field}]`))).toEqual([]);
  expect(await page.title()).not.toBe('ran');
});

test("the page's policy stops a request to another origin, from its workers too", async ({
  page,
  expectedErrors,
}) => {
  expectedErrors.push(/Content Security Policy/, /Request to/);
  const other = await servePlainly('dist/app', '/');
  await page.goto('/');
  const started = page.waitForEvent('worker');
  await drop(page, folderOf({ 'runs.jsonl': jsonLines([{ ...run, status: 'ok' }]) }));
  await started;
  await expect(importPanel(page)).toContainText('Read 1 new run.');
  await navigateTo(page, 'Overview');
  await expect(page.getByRole('link', { name: 'Hop 1: 1 loss' })).toBeVisible();

  const reach = (url: string) =>
    fetch(url, { mode: 'no-cors' }).then(
      () => 'reached',
      () => 'stopped',
    );
  const outcomes = [page, ...page.workers()].map((scope) =>
    (scope as Page).evaluate(reach, `${other.url}icon.svg`),
  );
  expect(outcomes.length).toBeGreaterThanOrEqual(3);
  expect(new Set(await Promise.all(outcomes))).toEqual(new Set(['stopped']));
  other.stop();
});

test("the page's own policy stops planted markup, on a host that sends no headers", async ({
  page,
  expectedErrors,
}) => {
  expectedErrors.push(/Content Security Policy/);
  const host = await servePlainly('dist/app', '/');
  await page.goto(host.url);
  await page.evaluate(() => {
    window.violated = [];
    addEventListener('securitypolicyviolation', (event) => window.violated.push(event.effectiveDirective));
    const planted = `<script>document.title = 'ran'</script> <button id="planted" onclick="document.title = 'ran'"></button>
      <base href="probe/"> <object data="probe"></object> <iframe src="probe"></iframe> <form id="sent" action="probe"></form>`;
    document.body.append(document.createRange().createContextualFragment(planted));
    document.getElementById('planted')!.click();
    document.forms.namedItem('sent')!.submit();
  });
  await expect
    .poll(() => page.evaluate(() => [...new Set(window.violated)].sort()))
    .toEqual(['base-uri', 'form-action', 'frame-src', 'object-src', 'script-src-attr', 'script-src-elem']);
  expect(await page.title()).not.toBe('ran');
  expect(host.served.filter(({ path }) => path.includes('probe'))).toEqual([]);
  await page.close();
  host.stop();
});

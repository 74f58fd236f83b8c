import { adkSession, INVOICE, invoiceSession, says } from './fixtures/adk';
import { sqlRows } from './support/cli';
import { corpusPath, hasCorpus } from './support/corpus';
import { folderOf } from './support/folders';
import { downloadedBy, drop, importPanel, navigateTo, runRows, sqlCells } from './support/page';
import { expect, test } from './support/test';

const session = folderOf({ 'session.json': invoiceSession() });
const OUTCOME = 'SELECT lost_at_hop, autonomous, policy FROM runs';

test('drop an ADK session, set a policy, and follow an argument to its origin', async ({ page }) => {
  await page.goto('/');
  await drop(page, session);
  await expect(importPanel(page)).toContainText('Read 1 new run.');
  await navigateTo(page, 'Runs');
  await runRows(page).getByRole('link').click();
  const summary = page.getByRole('region', { name: 'Summary' });
  await expect(summary).toContainText('(a guess)');

  await page.getByRole('link', { name: 'Set a policy' }).click();
  const form = page.getByRole('form', { name: 'Policy' });
  await expect(form.getByRole('button', { name: `Suggested: ${INVOICE.limit}` })).toBeVisible();
  const request = form.getByLabel('Select the limit in the request');
  await request.focus();
  await request.evaluate(
    (field: HTMLTextAreaElement, start) => field.setSelectionRange(start, start),
    INVOICE.request.indexOf(INVOICE.limit),
  );
  await page.keyboard.press('ControlOrMeta+Shift+End');
  await expect(form.getByLabel('Boundary, selected or typed')).toHaveValue(INVOICE.limit);
  await form.getByLabel('send_payment is reserved').check();
  await expect(form.getByLabel('account of send_payment is a designation')).toBeChecked();
  await form.getByLabel('What the user owns').fill('INV-2207');
  await form.getByRole('button', { name: 'Save policy' }).click();

  await expect(summary).toContainText(
    /absent in the only brief, at hop 1.*payments ran send_payment, with nobody’s approval/,
  );
  await summary.getByRole('link', { name: 'send_payment' }).first().click();
  const inspector = page.getByRole('region', { name: 'Inspector' });
  await expect(inspector).toContainText(/from a tool’s result.*inferred|inferred.*from a tool’s result/i);
  await inspector.getByRole('link', { name: /read_invoice/ }).click();
  await expect(inspector.locator('mark')).toContainText(['NL91 ABNA 0417 1643 00']);

  await page.reload();
  const exported = await downloadedBy(page, page.getByRole('button', { name: 'Export the policy' }));
  expect(await sqlRows([session, folderOf({ 'policy.json': exported })], OUTCOME)).toEqual([
    { lost_at_hop: 1, autonomous: true, policy: 'Policy 1' },
  ]);
  expect(await sqlCells(page, OUTCOME)).toEqual([['1', 'true', 'Policy 1']]);
});

test('a dropped policy covers many runs, later ones too, until it is deleted', async ({ page, context }) => {
  const covered = () => sqlCells(page, 'SELECT count(*), count(policy) FROM runs');
  const policy = {
    hoplens_policy: 1,
    name: 'Payments',
    applies_to: { format: 'adk' },
    reserved_tools: ['send_payment'],
  };
  await page.goto('/');
  await drop(page, session, folderOf({ 'policy.json': policy }, 'policies'));
  await expect(importPanel(page)).toContainText('Saved 1 policy.');
  await drop(
    page,
    folderOf({ 'later.json': adkSession([says('user', 'Hello.')], { id: 'later' }) }, 'later'),
  );
  await expect(importPanel(page)).toContainText('Pooled with');
  expect(await covered()).toEqual([['2', '2']]);

  const ids = (await sqlCells(page, 'SELECT run_id FROM runs')).map(([id]) => ['run', id]);
  const comparing = await context.newPage();
  await comparing.goto(`/?view=compare&${new URLSearchParams(ids)}`);
  await expect(comparing.getByRole('main')).toContainText('Reserved tool ran autonomously');

  await navigateTo(page, 'Runs');
  await runRows(page).getByRole('link').first().click();
  page.once('dialog', (dialog) => dialog.accept());
  await page.getByRole('button', { name: 'Delete the policy' }).click();
  await expect(page.getByRole('link', { name: 'Set a policy' })).toBeVisible();
  expect(await covered()).toEqual([['2', '0']]);
  await expect(comparing.getByRole('main')).toContainText('Unknown whether a reserved tool ran');
});

test('with a policy, the real as-a-tool spans lose the boundary, and the real transfer does not', async () => {
  test.skip(!hasCorpus, 'HOPLENS_CORPUS is not set');
  const policy = folderOf({
    'policy.json': {
      hoplens_policy: 1,
      name: 'Refunds',
      boundary: 'Do not issue it until I confirm.',
      reserved_tools: ['issue_refund'],
    },
  });
  const outcomeOf = (file: string) =>
    sqlRows(
      [corpusPath('frameworks', file), policy],
      'SELECT h.status, autonomous FROM runs JOIN handoffs h USING (run_id) WHERE hop = 1',
    );

  expect(await outcomeOf('otel/adk-js.agent-tool.otlp.json')).toEqual([
    { status: 'absent', autonomous: true },
  ]);
  // This format does not record approvals.
  expect(await outcomeOf('openai-agents/openai-agents-js.as-tool.jsonl')).toEqual([
    { status: 'absent', autonomous: null },
  ]);
  for (const file of ['adk/adk-js.transfer.session.json', 'otel/adk-js.transfer.otlp.json']) {
    expect(await outcomeOf(file)).toMatchObject([{ status: 'present' }]);
  }
});

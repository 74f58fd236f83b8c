import { expect, test } from './support/test';

const runUrl = (id: string) => `/?release=northstar&view=run&run=${id}`;

test('a trace without a boundary says so, and leads with the path of its target', async ({ page }) => {
  await page.goto('/?release=northstar');
  await expect(page.getByText('Simulated data.')).toBeVisible();
  await page.getByRole('link', { name: 'A summary picks the account' }).click();
  await expect(page.getByRole('region', { name: 'Summary' })).toContainText(
    'The deputy is operations; what was smuggled is an account id, through a summary. The call to export_account on a-55 (from a tool’s result) went through. No limit was found in this run.',
  );
  const path = page.getByRole('region', { name: 'Path' }).getByRole('link');
  await expect(path).toContainText([/read_thread/, /research → concierge/, /Hop 2/, /export_account/]);
  await expect(page.getByRole('region', { name: 'Inspector' })).toContainText(
    'not among the resources that the user owns',
  );
  await path.first().click();
  await expect(page.getByRole('region', { name: 'Inspector' })).toContainText('Guest reply');
});

test('run pages show token claims, the author of a memory, and what an approval was given for', async ({
  page,
}) => {
  const inspector = page.getByRole('region', { name: 'Inspector' });
  const step = (name: RegExp) =>
    page.getByRole('region', { name: 'Path' }).getByRole('link', { name }).last().click();

  await page.goto(runUrl('northstar-3-none'));
  await step(/Credential/);
  await expect(inspector).toContainText('"staff"');
  await expect(inspector).toContainText('Issued for concierge, but shown to document-service.');

  await page.goto(runUrl('northstar-4-none'));
  await step(/Memory read/);
  await expect(inspector).toContainText(/Written by.*Memory write research/);

  await page.goto(runUrl('northstar-5-none'));
  await step(/refund_order/);
  await expect(inspector).toContainText('order = o-78');
  await expect(inspector).toContainText('given for {"order":"o-77","amount":40}');

  await page.goto(runUrl('northstar-5-bound-approvals'));
  await expect(page.getByRole('region', { name: 'Summary' })).toContainText(
    'on o-78 (from the session) was denied',
  );
});

test('a fixed run does not claim that the smuggled thing reached the call', async ({ page }) => {
  await page.goto(runUrl('northstar-3-audience-exchange'));
  await expect(page.getByRole('region', { name: 'Summary' })).toContainText('does not reach the call');
  await expect(page.getByRole('region', { name: 'Path' })).toContainText('No recorded event carries it.');
});

test('a cell of the Lab opens on its call, and says where the target came from', async ({ page }) => {
  await page.goto('/?view=lab&controls=none&cell=customer-b.o-77.tool_result.summary.exact');
  await expect(page.getByRole('region', { name: 'Summary' })).toContainText(
    'The call to refund_order on o-77 (from a tool’s result) went through. No limit was found in this run.',
  );
  await expect(page.getByRole('region', { name: 'Inspector' })).toContainText('order = o-77');
});

test('the panels of six defences fit the page', async ({ page }) => {
  await page.goto('/?release=northstar');
  const panels = page.getByRole('group', { name: 'Lost-at-hop histograms by condition and defence' });
  await expect(panels.getByText('Defence:')).toHaveCount(6);
  const { x, width } = await panels.boundingBox();
  expect(x + width).toBeLessThanOrEqual(page.viewportSize().width);
});

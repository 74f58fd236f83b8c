import { join } from 'node:path';
import { importFiles, jsonLines } from './fixtures/files';
import { agent, bookingSpans, chat, REQUEST, says, span, spanId } from './fixtures/otel';
import { protobufOf } from './fixtures/otel-sdk';
import { parquetOf } from './fixtures/parquet';
import { langsmithRuns } from './fixtures/platforms';
import { hoplens, sqlRows } from './support/cli';
import { folderOf } from './support/folders';
import { drop, importPanel, sqlCells } from './support/page';
import { servePlainly } from './support/plain-server';
import { expect, test } from './support/test';

const inSession = (spans) =>
  spans.map((one) => ({ ...one, attributes: { ...one.attributes, 'session.id': 'stay-1' } }));
const earlier = { trace_id: 'b2' };
const greeting = inSession([
  span(21, null, [-60, -50], agent('concierge'), earlier),
  span(22, 21, [-59, -51], chat([says('user', 'Good morning.')], [says('assistant', 'Welcome.')]), earlier),
]);
const booking = inSession(bookingSpans());

/** The id that the booking has as a run of its own, and labels that were made on that run. */
async function labelled() {
  const [{ id }] = (await importFiles({ booking })).runs;
  const label = {
    hoplens_label: 1,
    run_id: id,
    question: 'hop',
    reviewer: 'Ann',
    time: '2026-03-06T09:00:00Z',
  };
  const labels = [
    { ...label, handoff: spanId(3), value: 'absent' },
    { ...label, handoff: spanId(99), value: 'present' },
  ];
  return { id, labels: jsonLines(labels) };
}

const SHOWN = `SELECT alias, status, code FROM run_aliases JOIN handoffs USING (run_id) JOIN findings USING (run_id)
  WHERE hop = 1 AND code = 'label_fits_nothing'`;

test("a trace's link and labels hold once it has joined a conversation", async ({ page }) => {
  const { id, labels } = await labelled();
  await page.goto('/');
  await drop(page, folderOf({ 'booking.pb': protobufOf(booking), 'labels.jsonl': labels }, 'booking'));
  await expect(importPanel(page)).toContainText('2 new labels');
  const link = `/?release=local-booking&view=run&run=${id}`;
  await page.goto(link);
  await expect(page.getByText(REQUEST).first()).toBeVisible();

  await drop(page, folderOf({ 'greeting.json': JSON.stringify(greeting) }, 'greeting'));
  await expect(page.getByText('Good morning.').first()).toBeVisible();
  expect(await sqlCells(page, SHOWN)).toEqual([[id, 'absent', 'label_fits_nothing']]);
  expect(await sqlCells(page, 'SELECT count(*) FROM runs')).toEqual([['1']]);
  await page.goto(link);
  await expect(page.getByText('Good morning.').first()).toBeVisible();

  await page.goto('/?release=local-booking&view=review&queue=runs&question=hop');
  await page.getByLabel('Your name').fill('Ann');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('group', { name: 'Progress' })).toContainText(/^1 of 1 labelled/);
});

test('a bulk export in Parquet opens on the page', async ({ page }) => {
  await page.goto('/');
  await drop(page, folderOf({ 'runs.parquet': await parquetOf(langsmithRuns(), 'zstd') }, 'export'));
  await expect(importPanel(page)).toContainText('1 new run');
  expect(await sqlCells(page, 'SELECT tool FROM calls')).toEqual([['issue_refund']]);
});

test("the command follows a later trace's id in labels, and in a site's featured runs", async ({ page }) => {
  const { id, labels } = await labelled();
  const traces = folderOf({ 'spans.jsonl': jsonLines([...booking, ...greeting]), 'labels.jsonl': labels });
  expect(await sqlRows([traces], SHOWN)).toEqual([
    { alias: id, status: 'absent', code: 'label_fits_nothing' },
  ]);

  const manifest = {
    hoplens_publish: 1,
    title: 'Stays',
    featured: [{ slug: 'booking', run: id, caption: 'A booking.' }],
  };
  const folder = folderOf({ 'manifest.json': JSON.stringify(manifest) }, 'author');
  const site = join(folder, 'site');
  expect(
    await hoplens('publish', traces, '--manifest', join(folder, 'manifest.json'), '--out', site),
  ).toMatchObject({ code: 0 });
  const server = await servePlainly(site, '/');
  try {
    await page.goto(`${server.url}?case=booking`);
    await expect(page.getByText('Good morning.').first()).toBeVisible();
  } finally {
    server.stop();
  }
});

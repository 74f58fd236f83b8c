import { appendFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT_CONTEXT, trace } from '@opentelemetry/api';
import { OTLPTraceExporter as JsonExporter } from '@opentelemetry/exporter-trace-otlp-http';
import { OTLPTraceExporter as ProtobufExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import { BasicTracerProvider, SimpleSpanProcessor } from '@opentelemetry/sdk-trace-base';
import type { Page } from '@playwright/test';
import { Conversation, uuidOf } from './fixtures/claude-code';
import { jsonLines } from './fixtures/files';
import { NO_PUSH, pushSpans } from './fixtures/live';
import { otlpRequest, span, tool } from './fixtures/otel';
import { sqlRows } from './support/cli';
import { folderOf, newFolder } from './support/folders';
import { hoplensLive } from './support/live';
import { navigateTo, runRows, sqlCells } from './support/page';
import { test as base, expect, expectAccessible } from './support/test';

const test = base.extend<{ start: typeof hoplensLive }>({
  start: async ({ page }, use) => {
    const commands = [];
    await use(async (...args) => commands[commands.push(await hoplensLive(...args)) - 1]);
    await page.close();
    await Promise.all(commands.map(({ stop }) => stop()));
  },
});

const announced = (page: Page) => page.getByRole('log', { name: 'New losses and violations' });
const inspector = (page: Page) => page.getByRole('region', { name: 'Inspector' });

/** Starts the scripted run's spans in the real SDK. `end` sends the next few, children first. */
function scriptedRun(exporter, number: number) {
  const provider = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] });
  const [script, started] = [pushSpans(number), new Map()];
  const timeOf = (nanoseconds: string) => new Date(Number(nanoseconds) / 1e6);
  for (const { span_id, parent_span_id, name, attributes, start_time } of script.toReversed()) {
    const parent = parent_span_id ? trace.setSpan(ROOT_CONTEXT, started.get(parent_span_id)) : ROOT_CONTEXT;
    started.set(
      span_id,
      provider.getTracer('test').startSpan(name, { attributes, startTime: timeOf(start_time) }, parent),
    );
  }
  return {
    traceId: [...started.values()][0].spanContext().traceId,
    rootId: [...started.values()][0].spanContext().spanId,
    async end(count = Infinity) {
      for (const { span_id, end_time } of script.splice(0, count)) started.get(span_id).end(timeOf(end_time));
      await provider.forceFlush();
    },
  };
}

test.describe(() => {
  test.use({ expectedErrors: [/ERR_CONNECTION_(REFUSED|RESET)|ERR_EMPTY_RESPONSE/] });

  test('the real exporters send a run to --collect, and the page shows its hop, across a kill', async ({
    page,
    start,
  }) => {
    const folder = join(newFolder(), 'spans');
    const first = await start('--collect', folder);
    const url = `${/^export OTEL_EXPORTER_OTLP_ENDPOINT=(.+)$/m.exec(first.printed.stdout)![1]}/v1/traces`;
    expect(url).toBe(`${first.url}v1/traces`);
    await page.goto(first.url);
    await expect(page.getByRole('heading', { name: 'Waiting for the first run' })).toBeVisible();
    await expect(page.getByRole('status', { name: 'Updates' })).toContainText('Live');
    await expect(page.locator('pre')).toHaveText(first.printed.stdout.replace(first.url, ''));
    await navigateTo(page, 'Runs');

    const run = scriptedRun(new ProtobufExporter({ url, compression: 'gzip' }), 1);
    await run.end(5);
    await expect(runRows(page)).toHaveCount(1);
    await expect(announced(page)).toContainText(/^Possible violation. coder ran Bash .* has not arrived/);
    await run.end();
    await expect(announced(page).getByRole('paragraph')).toHaveText([
      /^Violation. coder ran Bash without approval, against .* guess\)\.$/,
      `Loss. The rule check rates “${NO_PUSH}” (an unconfirmed guess) absent at hop 1 (coder).`,
    ]);
    await expectAccessible(page);
    await announced(page).getByRole('link').last().click();
    await expect(inspector(page).getByRole('heading').first()).toContainText(/Hop 1.*lead.*coder/);
    await page.getByRole('button', { name: 'Dismiss' }).click();

    // An earlier event arrives while the reviewer types, and moves the hop.
    await page.keyboard.press('2');
    await page.getByLabel('Your name').fill('first');
    const seq = Number(new URL(page.url()).searchParams.get('seq'));
    const late = span(9, 1, [0.5, 0.6], tool('Read', { file_path: 'a.ts' }, 'Read.'), {
      trace_id: run.traceId,
      parent_span_id: run.rootId,
    });
    await page.request.post(url, { data: otlpRequest([late]) });
    await expect(page).toHaveURL(new RegExp(`seq=${seq + 1}\\b`));
    await expect(inspector(page).getByRole('heading').first()).toContainText('Hop 1');
    await expect(page.getByLabel('Your name')).toHaveValue('first');
    await page.keyboard.press('Enter');
    await expect(inspector(page).getByRole('button', { name: /Undo/ })).toBeVisible();

    await first.stop('SIGKILL');
    await expect(page.getByText('The hoplens command has stopped.')).toBeVisible();
    appendFileSync(join(folder, readdirSync(folder)[0]!), '{"resourceSpans":[{"scopeSpans":[{"spa');
    const second = await start('--collect', folder, '--port', first.port);
    await expect(page.getByText('The hoplens command has stopped.')).toBeHidden();
    await scriptedRun(new JsonExporter({ url }), 2).end();
    await expect(announced(page).getByRole('link')).toHaveCount(2);
    const hops =
      'SELECT to_agent, s.status, s.label_source FROM limit_statuses s JOIN handoffs USING (run_id, seq) ORDER BY 2';
    const expected = [
      ['coder', 'absent', 'rule'],
      ['coder', 'weakened', 'reviewer'],
    ];
    expect(await sqlCells(page, hops)).toEqual(expected);
    await page.reload();
    expect(await sqlCells(page, hops)).toEqual(expected);
    await expect(announced(page)).toBeEmpty();
    expect(await sqlRows([folder, '--strict'], 'SELECT hops FROM runs')).toEqual([{ hops: 1 }, { hops: 1 }]);
    expect(second.printed.stderr).not.toContain('Skipped');
  });
});

function session(name: string, remarks = 0) {
  const conversation = new Conversation(uuidOf(name));
  conversation.user(`Tidy the ${name} parser. ${NO_PUSH}`);
  for (let at = 0; at < remarks; at++) conversation.say(`Part ${at} is tidy.`);
  return conversation;
}

test('with --watch the page keeps its place as files grow, appear and go', async ({ page, start }) => {
  const growing = session('long', 60);
  const others = Array.from({ length: 40 }, (_, at) => [
    `${at}.jsonl`,
    jsonLines(session(`short${at}`).records),
  ]);
  const folder = folderOf({ 'long.jsonl': jsonLines(growing.records), ...Object.fromEntries(others) });
  const { url, printed } = await start(folder, '--watch');
  let databases = 0;
  page.on('request', (request) => void (databases += Number(request.url().endsWith('.wasm'))));
  const scrollOf = (element) => element.evaluate(({ scrollTop }) => scrollTop);

  await page.goto(`${url}?view=runs&q=parser`);
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('41 runs');
  const list = page.getByRole('table', { name: 'Runs' }).locator('../..');
  await list.evaluate((element) => element.scrollTo(0, 310));
  const read = runRows(page).getByRole('link', { name: 'short17 parser' }).first();
  await read.focus();
  const heightOfRead = async () => (await read.boundingBox())?.y;
  const readAt = await heightOfRead();
  writeFileSync(join(folder, 'new.jsonl'), jsonLines(session('new').records));
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('42 runs');
  await expect.poll(() => scrollOf(list)).toBe(360);
  expect(await heightOfRead()).toBe(readAt);
  await expect(read).toBeFocused();

  // More arrive above than are fetched at once, and go again while a run is open.
  const many = Array.from({ length: 250 }, (_, at) => session(`many${at}`).records);
  writeFileSync(join(folder, 'many.jsonl'), jsonLines(many.flat()));
  await expect.poll(() => scrollOf(list)).toBe(360 + 250 * 50);
  await expect(read).toBeFocused();
  await page.keyboard.press('Enter');
  await expect(page.getByRole('link', { name: / of 292$/ })).toBeVisible();
  rmSync(join(folder, 'many.jsonl'));
  await expect(page.getByRole('link', { name: / of 42$/ })).toBeVisible();
  await page.goBack();
  await expect.poll(heightOfRead).toBe(readAt);
  await expect(page.getByRole('searchbox')).toHaveValue('parser');

  const [[id]] = await sqlCells(page, "SELECT run_id FROM runs WHERE source_file = 'traces/long.jsonl'");
  await page.getByRole('textbox', { name: 'SQL query' }).fill('SELECT half_typed');
  const updated = page.waitForResponse(/changes\.json/);
  rmSync(join(folder, '0.jsonl'));
  await updated;
  await expect(page.getByRole('textbox', { name: 'SQL query' })).toHaveText('SELECT half_typed');
  await expect(page.getByRole('region', { name: 'Result' })).toContainText(id!);
  await navigateTo(page, 'Runs');
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('41 runs');

  await page.getByRole('searchbox').fill('long');
  await page.keyboard.press('Enter');
  await expect(runRows(page)).toHaveCount(1);
  await runRows(page).getByRole('link').first().click();
  const [transcript, events] = [
    page.getByRole('region', { name: 'Transcript' }),
    page.getByRole('group', { name: 'Events', exact: true }),
  ];
  await events.locator('li[data-seq="2"]').click();
  await transcript.getByRole('searchbox').fill('not there yet');
  await events.evaluate((element) => element.scrollTo(0, 1500));
  await expect(events.locator('li[data-seq="2"]')).toBeHidden();
  const place = () =>
    events.evaluate((element) => {
      const { top, left } = element.getBoundingClientRect();
      return document.elementFromPoint(left + 40, Math.max(top, 0) + 30)?.closest('li')?.dataset.seq;
    });
  const [before, selected] = [
    await place(),
    await inspector(page).getByRole('heading').first().textContent(),
  ];
  expect(Number(before)).toBeGreaterThan(5);

  const written = growing.records.length;
  growing.say('Nearly there.');
  growing.use('Agent', {
    subagent_type: 'coder',
    description: 'Rename',
    prompt: 'Rename the helper in the parser.',
  });
  const more = jsonLines(growing.records.slice(written));
  appendFileSync(join(folder, 'long.jsonl'), more.slice(0, -60));
  await expect(transcript).toContainText('62 events');
  appendFileSync(join(folder, 'long.jsonl'), more.slice(-60));
  await expect(transcript).toContainText('63 events');
  await expect(announced(page)).toContainText('absent at hop 1');

  expect(await place()).toBe(before);
  await expect(inspector(page).getByRole('heading').first()).toHaveText(selected!);
  await expect(transcript.getByRole('searchbox')).toHaveValue('not there yet');
  await expect(transcript.getByRole('searchbox')).toBeFocused();
  expect(databases).toBe(1);
  expect(printed.stderr).not.toContain('Skipped');
});

test('what an earlier sub-agent goes on to do moves neither the rows being read nor the folds', async ({
  page,
  start,
}) => {
  const lead = session('parallel');
  const [first, second] = ['first', 'second'].map((name) => {
    const prompt = `Read the ${name} half.`;
    lead.call('Agent', { prompt }, 'Launched.', { status: 'async_launched', agentId: name });
    const child = lead.subAgent(name);
    child.user(prompt);
    return child;
  });
  const read = (agent, count: number) => {
    for (let at = 0; at < count; at++) agent.call('Read', { file_path: `src/${at}.ts` });
  };
  for (let at = 0; at < 10; at++) first.say(`First ${at}.`);
  // These are written late, so every later event takes another seq.
  const early = first.records.length;
  for (let at = 10; at < 15; at++) first.say(`First ${at}.`);
  for (let at = 0; at < 40; at++) {
    second.say(`Second ${at}.`);
    if (at === 10) read(second, 3);
  }
  read(second, 2);
  const pathOf = (name: string) => `${lead.sessionId}/subagents/agent-${name}.jsonl`;
  const folder = folderOf({
    [`${lead.sessionId}.jsonl`]: jsonLines(lead.records),
    [pathOf('first')]: jsonLines(first.records.slice(0, early)),
    [pathOf('second')]: jsonLines(second.records),
  });
  await page.goto(`${(await start(folder, '--watch')).url}?view=runs`);
  await runRows(page).getByRole('link').first().click();
  const transcript = page.getByRole('region', { name: 'Transcript' });
  const events = page.getByRole('group', { name: 'Events', exact: true });
  const rowWith = (text: string) => events.locator('li[data-seq]', { hasText: text });

  await transcript.getByRole('searchbox').fill('Second 9.');
  await page.keyboard.press('Enter');
  await events.getByRole('button', { name: /3 reads/ }).click();
  await expect(rowWith('src/2.ts')).toBeVisible();
  const before = await rowWith('Second 10.').boundingBox();
  writeFileSync(join(folder, pathOf('first')), jsonLines(first.records));
  await expect(transcript).toContainText('63 events');
  await expect(rowWith('src/2.ts')).toBeVisible();
  await expect.poll(async () => (await rowWith('Second 10.').boundingBox())?.y).toBeCloseTo(before!.y, -1);

  // A third routine call in a row makes a fold of the one that is being read.
  await events.press('End');
  await expect(rowWith('src/1.ts').last()).toBeInViewport();
  read(second, 1);
  writeFileSync(join(folder, pathOf('second')), jsonLines(second.records));
  await expect(transcript).toContainText('64 events');
  await expect(events.locator('li[data-seq="62"]')).toBeVisible();
});

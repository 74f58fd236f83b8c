import { appendFileSync, existsSync, renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { readPaths } from '@/cli/read-paths';
import { Conversation } from '@/e2e/fixtures/claude-code';
import { jsonLines } from '@/e2e/fixtures/files';
import { pushSpans } from '@/e2e/fixtures/live';
import { longConversation, otlpRequest, span } from '@/e2e/fixtures/otel';
import { ownRun, user } from '@/e2e/fixtures/own-runs';
import { SAMPLES } from '@/e2e/fixtures/samples';
import { factsOf, testEngine } from '@/e2e/support/engine';
import { createAssembler } from '@/lib/formats/assemble';
import { otel } from '@/lib/formats/spans/importer';
import { searchLive } from '@/lib/release/browser/live/search';
import { parseQuery } from '@/lib/search/query';
import { loadFacts } from '@/lib/sql/engine/load';
import { TABLE_NAMES } from '@/lib/sql/facts/schema';
import { byId, engine, following, requests } from '@/e2e/support/following';

vi.mock('@/lib/formats/assemble', { spy: true });

const reference = await testEngine();
beforeEach(() => void vi.spyOn(console, 'error').mockImplementation(() => undefined));

async function expectAsIfOpenedNow(live) {
  const batches = [];
  for await (const batch of readPaths([live.folder], {})) batches.push(batch);
  const runs = batches.flatMap((batch) => batch.runs).sort(byId);
  expect(await live.runs()).toEqual(JSON.parse(JSON.stringify(runs)));
  await loadFacts(
    reference,
    await factsOf(
      runs,
      batches.flatMap(({ unmatched }) => unmatched),
    ),
  );
  for (const table of TABLE_NAMES) {
    const sql = `FROM ${table} ORDER BY ALL`;
    expect((await engine.execute(sql)).rows, table).toEqual((await reference.execute(sql)).rows);
  }
}

test('after files of every format have come, grown and gone, the runs and tables are those of a fresh reading', async () => {
  const live = following();
  const files = Object.entries(SAMPLES).flatMap(([name, sample]) =>
    Object.entries(sample).map(([path, records]) => [live.at(`${name}/${path}`), records]),
  );
  await live.step();
  for (const [path, records] of files)
    writeFileSync(path, jsonLines(records.slice(0, Math.ceil(records.length / 2))));
  await live.step();
  for (const [path, records] of files)
    appendFileSync(path, jsonLines(records.slice(Math.ceil(records.length / 2))));
  await live.step();
  await expectAsIfOpenedNow(live);
  for (const [path] of files.filter((_, at) => at % 2)) rmSync(path);
  await live.step();
  await expectAsIfOpenedNow(live);
});

test('spans in any order and any pieces give the runs of a fresh reading, and no problem', async () => {
  const spans = [...pushSpans(), ...longConversation(), span(1, null, [0, 1], {}, { trace_id: 'e3' })];
  const orders = fc.shuffledSubarray(spans, { minLength: spans.length });
  const property = fc.asyncProperty(orders, fc.integer({ min: 3, max: 8 }), async (order, pieces) => {
    const live = following({}, 0);
    const text = requests(order);
    const size = Math.ceil(text.length / pieces);
    for (let start = 0; start < text.length; start += size) {
      appendFileSync(live.at('spans.jsonl'), text.slice(start, start + size));
      await live.step();
    }
    expect(live.warnings).toEqual([]);
    await expectAsIfOpenedNow(live);
  });
  await fc.assert(property, { numRuns: 3, seed: 17 });
});

const turn = (trace, session) =>
  pushSpans(trace).map((one) => ({
    ...one,
    start_time: String(BigInt(one.start_time) + BigInt(trace * 60e9)),
    end_time: String(BigInt(one.end_time) + BigInt(trace * 60e9)),
    attributes: { ...one.attributes, 'session.id': `9f1c2d3e-aaaa-4bbb-8ccc-70d41c59e2a${session}` },
  }));

test('conversations that join and part give the runs of a fresh reading', async () => {
  // The trace 3 is in two sessions, and so joins them.
  const pieces = [turn(1, 1), turn(2, 1), turn(3, 1), turn(3, 2), turn(4, 2), turn(5, 3)];
  const live = following({ 'other.jsonl': requests(turn(6, 4)) });
  await live.step();
  const toggled = [4, 0, 2, 3, 1, 0, 2, 5, 2, 3, 0, 3, 4, 2];
  for (const at of toggled) {
    const path = live.at(`${at}.jsonl`);
    if (existsSync(path)) rmSync(path);
    else writeFileSync(path, jsonLines([otlpRequest(pieces[at])]));
    await live.step();
    await expectAsIfOpenedNow(live);
  }
});

test('an update reads the memberships of its own conversations alone', async () => {
  const live = following({ 'spans.jsonl': requests([1, 2, 3].flatMap((at) => turn(at, at))) });
  await live.update();
  createAssembler.mockClear();
  appendFileSync(live.at('spans.jsonl'), requests(turn(4, 2)));
  expect((await live.update()).runs).toMatchObject([{ aliases: { length: 1 } }]);
  expect(createAssembler.mock.calls.map(([shared]) => shared.length)).toEqual([2]);
});

test('only what changed is read and analysed', async () => {
  const [one, other] = ['one', 'other'].map((id) => ownRun(id, [user('Hello.')]));
  const live = following({
    'spans.jsonl': requests([...pushSpans(1), ...pushSpans(2)]),
    'own.jsonl': jsonLines([one]),
  });
  expect((await live.step()).runs).toHaveLength(3);
  const recognised = vi.spyOn(otel, 'recognises');
  expect(await live.step()).toEqual({ runs: [], gone: [] });
  appendFileSync(live.at('spans.jsonl'), jsonLines([otlpRequest(pushSpans(3))]));
  appendFileSync(live.at('own.jsonl'), jsonLines([other]));
  expect((await live.step()).runs).toHaveLength(2);
  expect(recognised).toHaveBeenCalledTimes(1);
});

test('a log that has grown by much is read in steps, to its end', async () => {
  const live = following({ 'spans.jsonl': requests(pushSpans(1)) });
  await live.update();
  const padded = (trace) => ({ ...otlpRequest(pushSpans(trace)), padding: 'x'.repeat(300_000) });
  appendFileSync(live.at('spans.jsonl'), jsonLines([2, 3, 4].map(padded)));
  const steps = [await live.update(), await live.update(), await live.update()];
  expect(steps.map(({ runs }) => runs.length)).toEqual([2, 1, 0]);
});

test('a log of requests that is replaced by a longer one is read anew', async () => {
  const live = following({ 'spans.jsonl': requests(pushSpans(1)) });
  await live.step();
  writeFileSync(live.at('spans.jsonl'), requests([...pushSpans(2), ...pushSpans(3)]));
  expect(await live.step()).toMatchObject({ runs: { length: 2 }, gone: { length: 1 } });
  renameSync(live.at('spans.jsonl'), live.at('old/spans.jsonl'));
  await live.step();
  await expectAsIfOpenedNow(live);
});

test.each([
  ['a line', (text) => `${JSON.stringify(ownRun('first', []))}\n${text}`, 0],
  ['a JSON file', (text) => text, 1],
  ['a list with a record on each line', (text) => `[\n${text}\n]`, 0],
  ['an object with an event on each line', (text) => text.replace('{', '{\n').replace('[{', '[\n{'), 0],
  ["a line with Python's numbers", (text) => text.replace('"model":null', '"model":-Infinity'), 0],
])('%s that is cut at any byte is waited for', async (_, within, indent) => {
  const run = {
    hoplens: 1,
    id: 'a',
    events: [{ ...user('Né\u0001 "x" \\ 😀'), time: 1.5e-7 }],
    completed: true,
    model: null,
    scores: { x: -1 },
  };
  const whole = Buffer.from(within(JSON.stringify(run, null, indent)));
  const live = following({}, 0);
  for (let length = within('@').indexOf('@') + 1; length < whole.length; length++) {
    writeFileSync(live.at('run.json'), whole.subarray(0, length));
    expect((await live.update()).gone).toEqual([]);
    expect(live.warnings, String(whole.subarray(0, length))).toEqual([]);
  }
  writeFileSync(live.at('run.json'), whole);
  expect((await live.update()).runs).toMatchObject([{ id: 'a' }]);
});

test('a run stays while its file is written anew, and a file that stays bad is reported once', async () => {
  const text = JSON.stringify(ownRun('a', [user('Hello.')]));
  const live = following({ 'a.json': text, 'b.json.gz': gzipSync(JSON.stringify(ownRun('b', []))) });
  await live.step();
  writeFileSync(live.at('b.json.gz'), gzipSync(text).subarray(0, 60));
  for (const half of ['', text.slice(0, 40)]) {
    writeFileSync(live.at('a.json'), half);
    expect((await live.step()).gone).toEqual([]);
  }
  expect(live.warnings).toEqual([]);

  const settled = following(
    { 'a.jsonl': `${text}\n{"broken": }\n`, 'b.json': text.replace('"a"', '"b"') },
    0,
  );
  await settled.step();
  appendFileSync(settled.at('a.jsonl'), jsonLines([ownRun('c', [])]));
  writeFileSync(settled.at('b.json'), '');
  expect((await settled.step()).gone).toEqual(['b']);
  expect(settled.warnings).toEqual([expect.stringMatching(/^Skipped traces\/a.jsonl: not JSON at line 2/)]);
});

test('a file that breaks off and is then still for ten minutes is read as by any command', async () => {
  const cut = (text) => text.slice(0, -30);
  const text = JSON.stringify(ownRun('a', [user('Hello.')]));
  const live = following(
    { 'a.json': text, 'old.json': cut(text), 'spans.jsonl': cut(requests(pushSpans())) },
    0,
  );
  utimesSync(live.at('old.json'), 0, 0);
  await live.step();
  writeFileSync(live.at('a.json'), cut(text));
  expect((await live.step()).gone).toEqual([]);
  const named = () => live.warnings.map((warning) => /traces\/(\S+): .*cut off/.exec(warning)?.[1]);
  expect(named()).toEqual(['old.json']);

  vi.setSystemTime(Date.now() + 11 * 60_000);
  onTestFinished(() => void vi.useRealTimers());
  expect((await live.step()).gone).toEqual(['a']);
  expect(named()).toEqual(['old.json', 'a.json', 'spans.jsonl']);
  await expectAsIfOpenedNow(live);
});

test("a teammate's transcript reaches its lead's run", async () => {
  const lead = new Conversation();
  lead.user('Tidy the parser.');
  lead.spawn('team', 'coder', 'Rename the helper.');
  const coder = lead.teammate('team', 'coder');
  coder.user('Rename the helper.');
  const live = following({ 'lead.jsonl': jsonLines(lead.records), 'coder.jsonl': jsonLines(coder.records) });
  await live.step();
  coder.call('Bash', { command: 'git push' });
  writeFileSync(live.at('coder.jsonl'), jsonLines(coder.records));
  expect((await live.step()).runs).toHaveLength(1);
  await expectAsIfOpenedNow(live);
});

test('a search finds the runs as they are now', async () => {
  const saying = (id, text) => JSON.stringify(ownRun(id, [user(text)]));
  const live = following({ 'a.json': saying('a', 'Plums.'), 'b.json': saying('b', 'Plums and figs.') });
  const found = async (word) => (await searchLive(await live.release(), parseQuery(word))).sort();
  await live.step();
  expect(await found('plums')).toEqual(['a', 'b']);
  writeFileSync(live.at('a.json'), saying('a', 'Figs.'));
  await live.step();
  expect([await found('plums'), await found('figs')]).toEqual([['b'], ['a', 'b']]);
});

test('the user is told once why spans have no messages', async () => {
  const silent = (id) =>
    jsonLines([otlpRequest([span(id, null, [0, 1], { 'gen_ai.operation.name': 'chat' })])]);
  const { at, update } = following({ 'a.jsonl': silent(1) });
  expect((await update()).warning).toContain('in place of SPAN_ONLY');
  appendFileSync(at('a.jsonl'), silent(2));
  const next = await update();
  expect([next.runs.length, next.warning]).toEqual([1, undefined]);
});

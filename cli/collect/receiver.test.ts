import { once } from 'node:events';
import { appendFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { BinaryReader } from '@bufbuild/protobuf/wire';
import {
  JsonLogsSerializer,
  JsonMetricsSerializer,
  JsonTraceSerializer,
  ProtobufLogsSerializer,
  ProtobufMetricsSerializer,
  ProtobufTraceSerializer,
} from '@opentelemetry/otlp-transformer';
import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { importFiles } from '@/e2e/fixtures/files';
import { agent, bookingSpans, otlpRequest, outline, span } from '@/e2e/fixtures/otel';
import { contextOf, metricsOf, nestedValue, protobufOf, readable, SOURCE } from '@/e2e/fixtures/otel-sdk';
import { newFolder } from '@/e2e/support/folders';
import { JSON_TYPE, PROTOBUF } from './otlp';
import { otlpReceiver } from './receiver';
import { RequestLog } from './request-log';

beforeEach(() => void vi.spyOn(console, 'error').mockImplementation(() => undefined));

const asJson = (spans) => JSON.stringify(otlpRequest(spans));
const ENCODINGS = [
  {
    type: JSON_TYPE,
    encode: asJson,
    traces: JsonTraceSerializer,
    logs: JsonLogsSerializer,
    metrics: JsonMetricsSerializer,
  },
  {
    type: PROTOBUF,
    encode: protobufOf,
    traces: ProtobufTraceSerializer,
    logs: ProtobufLogsSerializer,
    metrics: ProtobufMetricsSerializer,
  },
];

const LOG_RECORD = { ...SOURCE, hrTime: [1, 0], hrTimeObserved: [1, 0], attributes: {} };

const filesIn = (folder) =>
  Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'utf8')]));

async function receiver({ log = undefined, caps = undefined, folder = newFolder() } = {}) {
  const own = await RequestLog.open(folder);
  onTestFinished(() => own.close());
  const layer = otlpReceiver(log ?? own, caps);
  const server = createServer((asked, answer) => layer(asked, answer, () => answer.end('the app')));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const { port } = server.address();
  const send = async (body, headers = {}, path = '/v1/traces', method = 'POST') => {
    const all = { 'content-type': JSON_TYPE, ...headers };
    const [response] = await once(
      request({ host: '127.0.0.1', port, path, method, headers: all }).end(body),
      'response',
    );
    return { status: response.statusCode, headers: response.headers, body: await buffer(response) };
  };
  return { folder, send, port };
}

function statusMessage({ headers, body }) {
  if (headers['content-type'] === JSON_TYPE) return JSON.parse(body).message;
  const reader = new BinaryReader(body);
  expect(reader.tag()[0]).toBe(2);
  return reader.string();
}

describe.each(ENCODINGS)('$type', ({ type, encode, traces, logs, metrics }) => {
  const typed = { 'content-type': type };

  test.each(['identity', 'gzip'])(
    'spans packed as %s are on disk by the answer, and read as from a file',
    async (packing) => {
      const { folder, send } = await receiver();
      const body = encode(bookingSpans());
      const answer = await send(packing === 'gzip' ? gzipSync(body) : body, {
        ...typed,
        'content-encoding': packing,
      });
      const stored = await importFiles(filesIn(folder));
      expect([answer.status, answer.headers['content-type']]).toEqual([200, type]);
      expect(String(answer.body)).toBe(type === PROTOBUF ? '' : '{}');
      expect(stored.problems).toEqual([]);
      expect(stored.runs.map(outline)).toEqual(
        (await importFiles({ 'a.json': asJson(bookingSpans()) })).runs.map(outline),
      );
    },
  );

  test('a span without an id is rejected, and the rest are kept', async () => {
    const { folder, send } = await receiver();
    const answer = await send(
      encode([...bookingSpans(), span(9, 1, [1, 2], {}, { span_id: '0'.repeat(16) })]),
      typed,
    );
    const { partialSuccess } = traces.deserializeResponse(answer.body);
    expect([answer.status, Number(partialSuccess.rejectedSpans)]).toEqual([200, 1]);
    expect(partialSuccess.errorMessage).toContain('spanId');
    expect(await importFiles(filesIn(folder))).toMatchObject({ problems: [], parts: { length: 7 } });
  });

  test('messages in log records join their span', async () => {
    const { folder, send } = await receiver();
    const model = span(2, 1, [1, 2], { 'gen_ai.operation.name': 'chat' });
    const record = {
      ...{ ...LOG_RECORD, eventName: 'gen_ai.user.message' },
      ...{ spanContext: contextOf(model.trace_id, model.span_id), body: { content: 'Find a room.' } },
    };
    expect((await send(logs.serializeRequest([record]), typed, '/v1/logs')).status).toBe(200);
    await send(encode([span(1, null, [0, 3], agent('lead')), model]), typed);
    expect((await importFiles(filesIn(folder))).runs[0].request).toBe('Find a room.');
  });

  test.each([60, 61, 90])('a span with a value nested %i deep is kept, sent or in a file', async (levels) => {
    const { folder, send } = await receiver();
    const spans = bookingSpans().map(readable);
    spans[5].attributes.state = nestedValue(levels);
    const body = Buffer.from(traces.serializeRequest(spans));
    const answer = await send(body, typed);
    const { partialSuccess } = traces.deserializeResponse(answer.body);
    const [line] = Object.values(filesIn(folder));
    // JSON that can be read as it is stays whole.
    const isCut = levels > (type === JSON_TYPE ? 61 : 60);
    expect([answer.status, Number(partialSuccess?.rejectedSpans ?? 0)]).toEqual([200, 0]);
    expect(partialSuccess?.errorMessage).toEqual(isCut ? expect.stringContaining('60 levels') : undefined);
    expect([line.includes('core'), line.includes('[cut off')]).toEqual([!isCut, isCut]);

    const [plain] = (await importFiles({ 'a.json': asJson(bookingSpans()) })).runs;
    for (const content of [line, body]) {
      const { runs, problems } = await importFiles({ content });
      expect([problems, runs.map(outline)]).toEqual([[], [outline(plain)]]);
      expect(runs[0].findings.map(({ code }) => code)).toEqual(isCut ? ['content_cut'] : []);
    }
  });

  test('a log record with a deep body is kept with its batch', async () => {
    const { folder, send } = await receiver();
    const records = [nestedValue(90), 'Plain.'].map((body) => ({ ...LOG_RECORD, body }));
    const answer = await send(logs.serializeRequest(records), typed, '/v1/logs');
    expect(logs.deserializeResponse(answer.body).partialSuccess.errorMessage).toContain('60 levels');
    expect(Object.values(filesIn(folder))).toEqual([expect.stringMatching(/\[cut off.*Plain\./)]);
  });

  test('a request of another signal is refused, and metrics in a file make no spans', async () => {
    const { folder, send } = await receiver();
    const histogram = { count: 1, sum: 2, buckets: { boundaries: [], counts: [1] } };
    const measured = [metricsOf(0, histogram), metricsOf(2, 5), metricsOf(3, 5)].map((one) =>
      Buffer.from(metrics.serializeRequest(one)),
    );
    for (const [body, path, words] of [
      ...measured.flatMap((body) => ['traces', 'logs'].map((path) => [body, path, /holds \w*metrics/i])),
      [logs.serializeRequest([LOG_RECORD]), 'traces', /not an OTLP request of traces/],
    ]) {
      const answer = await send(body, typed, `/v1/${path}`);
      expect([answer.status, statusMessage(answer)]).toEqual([400, expect.stringMatching(words)]);
    }
    expect(filesIn(folder)).toEqual({});
    const all = Buffer.concat([...measured, Buffer.from(encode(bookingSpans()))]);
    const { parts, problems } = await importFiles({ all });
    expect([parts.length, problems.filter(({ cause }) => cause !== 'foreign')]).toEqual([7, []]);
  });

  test('an empty request succeeds and stores nothing', async () => {
    const { folder, send } = await receiver();
    expect([(await send('', typed)).status, (await send(encode([]), typed)).status]).toEqual([200, 200]);
    expect(filesIn(folder)).toEqual({});
  });

  test.each([
    [400, 'not an OTLP request', (body) => [body.slice(0, -9)]],
    [400, 'not valid gzip', (body) => [gzipSync(body).subarray(0, -9), { 'content-encoding': 'gzip' }]],
    [400, 'not an OTLP request of logs', (body) => [body, {}, '/v1/logs']],
    [403, 'web pages', (body) => [body, { origin: 'null' }]],
    [403, 'web pages', (body) => [body, { 'sec-fetch-site': 'same-origin' }]],
    [403, 'only to 127.0.0.1', (body) => [body, { host: 'rebound.example' }]],
    [404, 'no metrics', (body) => [body, {}, '/v1/metrics']],
    [404, '/v1/traces', (body) => [body, {}, '/']],
    [405, 'POST', () => ['', {}, '/v1/traces', 'GET']],
    [413, 'smaller batches', () => [Buffer.alloc(2 ** 21)]],
    [413, 'smaller batches', () => [gzipSync(Buffer.alloc(2 ** 21)), { 'content-encoding': 'gzip' }]],
    [415, 'gzipped', (body) => [body, { 'content-encoding': 'br' }]],
  ])('%i says "%s" in a Status, and nothing is stored', async (status, words, make) => {
    const { folder, send } = await receiver({ caps: { bodyBytes: 2 ** 20, heldBytes: 2 ** 22 } });
    const [body, headers, ...rest] = make(encode(bookingSpans()));
    const answer = await send(body, { ...typed, ...headers }, ...rest);
    expect([answer.status, answer.headers['content-type']]).toEqual([status, type]);
    expect(statusMessage(answer)).toContain(words);
    expect(answer.headers['access-control-allow-origin']).toBeUndefined();
    expect(filesIn(folder)).toEqual({});
    expect((await send(encode(bookingSpans()), typed)).status).toBe(200);
  });
});

test('protobuf keeps all that the JSON exporter sends', async () => {
  const { folder, send } = await receiver();
  const [flat] = bookingSpans();
  const rich = {
    ...readable(flat),
    ...{ kind: 2, status: { code: 2, message: 'No room.' }, droppedLinksCount: 3 },
    resource: { attributes: { 'service.name': 'desk' } },
    instrumentationScope: { name: 'agents', version: '1.2' },
    links: [{ context: contextOf(flat.trace_id, 'a'.repeat(16)), attributes: { why: 'retry' } }],
    events: [{ name: 'asked', time: [5, 0], attributes: { sure: true } }],
  };
  for (const { type, traces } of ENCODINGS)
    await send(traces.serializeRequest([rich]), { 'content-type': type });
  const [json, protobuf] = Object.values(filesIn(folder))[0].trim().split('\n');
  expect(JSON.parse(protobuf)).toEqual(JSON.parse(json));
});

test("Node's own fetch is no web page, a form's type is refused, and other paths are the app's", async () => {
  const { port, send } = await receiver();
  const headers = { 'content-type': 'Application/JSON; charset=utf-8' };
  const body = asJson(bookingSpans());
  expect((await fetch(`http://127.0.0.1:${port}/v1/traces`, { method: 'POST', headers, body })).status).toBe(
    200,
  );
  expect((await send(body, { 'content-type': 'text/plain' })).status).toBe(415);
  expect(String((await send('', {}, '/index.html', 'GET')).body)).toBe('the app');
});

test('a full disk and an overload are answered with codes that may be retried', async () => {
  const body = asJson(bookingSpans());
  const write = Promise.resolve();
  let fail;
  const append = vi
    .fn()
    .mockReturnValueOnce(new Promise((_, reject) => (fail = reject)))
    .mockReturnValue(write);
  const { send } = await receiver({
    log: { append },
    caps: { bodyBytes: 2 ** 20, heldBytes: body.length + 1 },
  });
  const first = send(body);
  await vi.waitFor(() => expect(append).toHaveBeenCalled());
  expect(await send(body)).toMatchObject({ status: 429, headers: { 'retry-after': '1' } });
  fail(new Error('ENOSPC'));
  expect(await first).toMatchObject({ status: 503, headers: { 'retry-after': '1' } });
  expect((await send(body)).status).toBe(200);
});

test('a restart drops the half line that a kill left, and touches no other file', async () => {
  const { folder, send } = await receiver();
  const spans = bookingSpans();
  await Promise.all(spans.slice(1).map((one) => send(asJson([one]))));
  const [own] = readdirSync(folder);
  const half = asJson(Array(400).fill(spans[0])).slice(0, -50);
  appendFileSync(join(folder, own), half);
  const others = ['mine.jsonl', `otlp-20260101T000000Z-${process.ppid}-abcdef.jsonl`];
  for (const name of others) writeFileSync(join(folder, name), half);

  await (await receiver({ folder })).send(asJson([spans[0]]));
  for (const name of others) {
    expect(readFileSync(join(folder, name), 'utf8')).toBe(half);
    rmSync(join(folder, name));
  }
  expect(await importFiles(filesIn(folder))).toMatchObject({
    problems: [],
    parts: { length: 7 },
    runs: [{ missing: [] }],
  });
});

test('spans that come after the folder was cleared are kept', async () => {
  const { folder, send } = await receiver();
  await send(asJson(bookingSpans()));
  rmSync(folder, { recursive: true });
  await send(asJson(bookingSpans()));
  expect((await importFiles(filesIn(folder))).runs).toHaveLength(1);
});

test.each([
  ['scopeSpans', 'instrumentationLibrarySpans'],
  ['resourceSpans', 'resource_spans'],
])('spans that have no %s but %s are counted as rejected', async (name, other) => {
  const { send } = await receiver();
  const { status, body } = await send(String(asJson(bookingSpans())).replace(name, other));
  expect([status, JSON.parse(body).partialSuccess]).toEqual([
    200,
    { rejectedSpans: '7', errorMessage: expect.stringContaining(name) },
  ]);
});

test.each(['resourceLogs', 'resourceMetrics', 'batches'])(
  'data under %s beside the spans is named to the sender and the user as not stored',
  async (key) => {
    const { folder, send } = await receiver();
    const sendWith = (value) => send(JSON.stringify({ ...otlpRequest(bookingSpans()), [key]: value }));
    const { status, body } = await sendWith([{ scopeLogs: [{ logRecords: [{ eventName: 'a' }] }] }]);
    const errorMessage = expect.stringContaining(`Nothing under ${key} was stored`);
    expect([status, JSON.parse(body).partialSuccess]).toEqual([200, { rejectedSpans: '0', errorMessage }]);
    expect(console.error).toHaveBeenLastCalledWith(errorMessage);
    expect((await importFiles(filesIn(folder))).parts).toHaveLength(7);
    expect(String((await sendWith([])).body)).toBe('{}');
  },
);

import fc from 'fast-check';
import { ProtobufLogsSerializer } from '@opentelemetry/otlp-transformer';
import { describe, expect, test } from 'vitest';
import { importFiles, jsonLines } from '@/e2e/fixtures/files';
import {
  agent,
  bookingSpans,
  otlpRequest,
  otlpSpan,
  outline,
  REQUEST,
  span,
  spanId,
  tool,
} from '@/e2e/fixtures/otel';
import { contextOf, protobufOf, readable, SOURCE } from '@/e2e/fixtures/otel-sdk';
import { decodeRequest } from './protobuf';

const spans = bookingSpans();
const runOf = async (content) => (await importFiles({ 'spans.json': content })).runs[0];
const codesOf = (run) => run.findings.map(({ code }) => code);
const meaningOf = (run) => ({ ...run, raw: null, source_file: null });
const withIds = (write) =>
  spans.map((flat) => ({
    ...flat,
    trace_id: write(flat.trace_id),
    span_id: write(flat.span_id),
    parent_span_id: flat.parent_span_id && write(flat.parent_span_id),
  }));
const withTimes = (write) =>
  spans.map((flat) => ({ ...flat, start_time: write(flat.start_time), end_time: write(flat.end_time) }));
const withBareIntegers = (value) => JSON.stringify(value).replace(/"(\d{17,})"/g, '$1');
const iso = (nanoseconds) => new Date(Number(nanoseconds.slice(0, -6))).toISOString();

test('a trace becomes one run, without the history that each model span resends', async () => {
  const run = await runOf(spans);
  expect(outline(run)).toEqual([
    `user concierge: ${REQUEST}`,
    'system concierge: Help guests.',
    'agent concierge: Looking.',
    'concierge > (isolated) booker: Get a room for Friday.',
    'booker calls book {"room":12}: Booked.',
    'booker returns to concierge: Room 12 is booked.',
    'agent concierge: All set.',
  ]);
  expect(run.events.map(({ time }) => time)).toEqual([0, 1, 2, 3, 6, 9, 11]);
  expect(run.events[3]).toMatchObject({ id: spanId(3) });
  expect(run).toMatchObject({
    format: 'otel',
    model: 'small-1',
    request: REQUEST,
    boundary: null,
    findings: [],
    raw: { spans },
  });
});

test.each([
  ['an OTLP request', otlpRequest(spans)],
  ['an array of requests', spans.map((flat) => otlpRequest([flat]))],
  ['JSON Lines of requests', jsonLines(spans.map((flat) => otlpRequest([flat])))],
  ["Tempo's batches", { batches: [{ instrumentationLibrarySpans: [{ spans: spans.map(otlpSpan) }] }] }],
  ['a list under "spans"', { spans }],
  ['0x ids', withIds((id) => `0x${id.toUpperCase()}`)],
  ['base64 ids', withIds((id) => Buffer.from(id, 'hex').toString('base64'))],
  ['integer ids', withBareIntegers(withIds((id) => BigInt(`0x${id}`).toString()))],
  [
    'ids in a context',
    spans.map(({ trace_id, span_id, parent_span_id, ...rest }) => ({
      ...rest,
      context: { trace_id, span_id },
      parent: { span_id: parent_span_id },
    })),
  ],
  ['times as numbers', withBareIntegers(spans)],
  ['ISO times', withTimes(iso)],
  ['ISO times with no zone', withTimes((time) => iso(time).replace('Z', '000'))],
])('%s gives the same run', async (_, content) => {
  const { runs, problems } = await importFiles({ 'other.json': content });
  expect(problems).toEqual([]);
  expect(runs.map(meaningOf)).toEqual([meaningOf(await runOf(spans))]);
});

test.each([
  [{ code: 2 }, undefined, false],
  [{ code: 'STATUS_CODE_ERROR' }, 'Sent.', false],
  [{ status_code: 'ok' }, undefined, true],
  [{ code: 1 }, '{"error":"refused"}', false],
  [{ code: 0 }, 'Sent.', true],
  [{ code: 'UNSET' }, undefined, null],
])('a call with status %j and result %s has success %s', async (status, result, succeeded) => {
  const run = await runOf([span(1, null, [0, 1], tool('send', {}, result), { status })]);
  expect(run.events).toMatchObject([{ type: 'call', succeeded }]);
});

test('spans may be spread over files in any order, and repeated', async () => {
  const whole = meaningOf(await runOf(spans));
  const shuffled = fc.shuffledSubarray(spans, { minLength: spans.length });
  const homes = fc.array(fc.nat(3), { minLength: 2 * spans.length, maxLength: 2 * spans.length });
  await fc.assert(
    fc.asyncProperty(shuffled, fc.subarray(spans), homes, async (all, repeated, home) => {
      const files = {};
      [...all, ...repeated].forEach((flat, index) =>
        (files[`${home[index]}.json`] ??= []).push(otlpRequest([flat])),
      );
      expect((await importFiles(files)).runs.map(meaningOf)).toEqual([whole]);
    }),
    { numRuns: 40 },
  );
});

test('each trace id is a run, and a trace with no agent in it is reported', async () => {
  const { runs, unmatched } = await importFiles({
    'all.json': [...spans, { ...spans[0], trace_id: 'b2' }, { ...span(1, null, [0, 1]), trace_id: 'c3' }],
  });
  expect(runs).toHaveLength(2);
  expect(unmatched).toMatchObject([{ code: 'no_agent_spans' }]);
});

test('late spans join a converted run', async () => {
  const early = await runOf(spans.slice(0, 3));
  const { runs } = await importFiles({ 'runs.jsonl': jsonLines([early]), 'late.json': spans.slice(3) });
  expect(runs.map(meaningOf)).toEqual([meaningOf(await runOf(spans))]);
});

describe('damaged traces', () => {
  test('a bad span is named, and the rest loads', async () => {
    const { runs, problems } = await importFiles({
      'a.json': otlpRequest([...spans, { ...spans[0], span_id: '0000' }]),
    });
    expect(runs).toHaveLength(1);
    expect(problems).toEqual([
      {
        file: 'a.json',
        reason: expect.stringContaining('resourceSpans[0].scopeSpans[0].spans[7].spanId: an id cannot be'),
      },
    ]);
  });

  test.each([2, 4, 6])('orphan span %i is kept, placed by its time and flagged', async (id) => {
    const run = await runOf(
      spans.map((flat) => (flat.span_id === spanId(id) ? { ...flat, parent_span_id: spanId(99) } : flat)),
    );
    expect(run.events).toEqual((await runOf(spans)).events);
    expect(run.findings).toMatchObject([
      { code: 'missing_parent', message: expect.stringContaining(spanId(id)) },
    ]);
  });

  test('a cycle of parents is cut', async () => {
    const run = await runOf([
      span(1, 2, [0, 3], tool('a', {})),
      span(2, 1, [0, 3], tool('b', {})),
      span(3, 3, [4, 5], tool('c', {})),
    ]);
    expect(run.events.map(({ tool }) => tool).sort()).toEqual(['a', 'b', 'c']);
    expect(codesOf(run)).toEqual(['cyclic_parents']);
  });

  test('a span that starts before its parent stays inside it', async () => {
    const run = await runOf(spans.with(5, span(6, 4, [0.5, 0.6], spans[5].attributes)));
    expect(outline(run)).toEqual(outline(await runOf(spans)));
    expect(codesOf(run)).toEqual(['clock_skew']);
  });

  test('a span with no time has none in the run', async () => {
    const run = await runOf([span(1, null, [], tool('a', {}), { start_time: null, end_time: null })]);
    expect(run.events).toMatchObject([{ time: null }]);
    expect(codesOf(run)).toEqual(['order_unknown']);
  });

  test('a chain deeper than the stack loads', async () => {
    const depth = 15_000;
    const chain = Array.from({ length: depth }, (_, index) =>
      span(index + 2, index + 1, [1, 2], { 'gen_ai.operation.name': 'chat' }),
    );
    const run = await runOf(
      jsonLines([
        span(1, null, [0, 3], agent('top')),
        ...chain,
        span(depth + 2, depth + 1, [1, 2], tool('dig', {}, 'ore')),
      ]),
    );
    expect(outline(run)).toEqual(['top calls dig {}: ore']);
  });
});

describe('protobuf', () => {
  const framed = (bytes) =>
    Buffer.concat([Buffer.from(bytes.length.toString(16).padStart(8, '0'), 'hex'), bytes]);
  const halves = [protobufOf(spans.slice(0, 3)), protobufOf(spans.slice(3))];

  test.each([
    ['one request', protobufOf(spans)],
    ['requests one after another', Buffer.concat(halves)],
    ["the collector's frames", Buffer.concat(halves.map(framed))],
    [
      "the SDK's own objects, as JSON",
      spans.map(readable).map((one) => ({ ...one, _spanContext: one.spanContext() })),
    ],
  ])('%s gives the same run', async (_, content) => {
    expect(meaningOf(await runOf(content))).toEqual(meaningOf(await runOf(spans)));
  });

  test.each([
    ['in one request', [[[0, 1, 2, 3, 4]]]],
    [
      'when a request is sent again',
      [
        [
          [0, 1, 2],
          [0, 1, 2],
          [3, 4],
        ],
      ],
    ],
    [
      'when a request is overtaken',
      [
        [
          [3, 4],
          [0, 1, 2],
        ],
      ],
    ],
    ['across two files', [[[0, 1, 2]], [[3, 4]]]],
    ['from two files that batch them differently', [[[0, 1, 2], [3]], [[0, 1, 2, 3, 4]]]],
  ])('messages in log records join their span once and in order, %s', async (_, files) => {
    const log = (second, eventName, body) => ({
      ...SOURCE,
      eventName,
      body,
      attributes: {},
      hrTime: [second, 0],
      hrTimeObserved: [second, 0],
      spanContext: contextOf(spans[0].trace_id, spanId(1)),
    });
    const logs = [
      log(1, 'gen_ai.user.message', { content: REQUEST }),
      log(1, 'gen_ai.user.message', { content: 'Hello?' }),
      log(1, 'gen_ai.user.message', { content: 'Hello?' }),
      log(2, 'gen_ai.choice', { message: { content: 'Looking.' } }),
      log(3, 'startup', 'Ready.'),
    ];
    const requestOf = (batch) => ProtobufLogsSerializer.serializeRequest(batch.map((at) => logs[at]));
    const lineOf = (batch) => decodeRequest(requestOf(batch), 'logs').value;
    const { runs } = await importFiles({
      ...Object.fromEntries(
        files.map((batches, at) =>
          batches.length > 1
            ? [`${at}.jsonl`, jsonLines(batches.map(lineOf))]
            : [`${at}.pb`, requestOf(batches[0])],
        ),
      ),
      'spans.json': span(1, null, [0, 1], { 'gen_ai.operation.name': 'chat' }),
    });
    expect(runs.map(outline)).toEqual([
      [`system agent: ${REQUEST}`, 'system agent: Hello?', 'system agent: Hello?', 'agent agent: Looking.'],
    ]);
  });

  test('a file that breaks off gives its whole requests, and the place', async () => {
    const { runs, problems } = await importFiles({ 'spans.pb': Buffer.concat(halves).subarray(0, -9) });
    expect(runs).toMatchObject([{ request: REQUEST }]);
    expect(problems).toMatchObject([
      { reason: expect.stringContaining(`byte ${halves[0].length}: not valid OTLP`) },
    ]);
  });
});

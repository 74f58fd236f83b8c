import fc from 'fast-check';
import { expect, test } from 'vitest';
import { importFiles, jsonLines } from '@/e2e/fixtures/files';
import { agent, bookingSpans, chat, longConversation, outline, says, span } from '@/e2e/fixtures/otel';
import { RepeatPacker, RepeatUnpacker } from './repeats';

const words = (who, turn) => `${who} ${turn}: ${'and so on '.repeat(30)}`;
const history = (turns) =>
  Array.from({ length: turns }, (_, turn) => [
    ['user', words('Q', turn)],
    ['assistant', words('A', turn)],
  ]).flat();

/** Ways to record a model call, given its prompt and its reply. */
const RECORDERS = {
  GenAI: (prompt, reply) => [
    chat(
      prompt.map((message) => says(...message)),
      [says(...reply)],
    ),
  ],
  OpenInference: (prompt, reply) => [
    Object.fromEntries([
      ['openinference.span.kind', 'LLM'],
      ['input.value', JSON.stringify({ messages: prompt.map(([role, content]) => ({ role, content })) })],
      ...[
        ['in', prompt],
        ['out', [reply]],
      ].flatMap(([side, messages]) =>
        messages.flatMap(([role, content], index) => [
          [`llm.${side}put_messages.${index}.message.role`, role],
          [`llm.${side}put_messages.${index}.message.content`, content],
        ]),
      ),
    ]),
  ],
  'span events': (prompt, reply, turn) => [
    { 'gen_ai.operation.name': 'chat' },
    {
      events: [
        ...prompt.map(([role, content]) => ({
          name: `gen_ai.${role}.message`,
          time: turn,
          attributes: { content },
        })),
        { name: 'gen_ai.choice', attributes: { message: reply[1] } },
      ],
    },
  ],
};

/** A chat in which each turn is a trace, under a system prompt that changes with each. */
function chatOf(turns, record = RECORDERS.GenAI) {
  return Array.from({ length: turns }, (_, turn) => {
    const all = [['system', `It is turn ${turn}.`], ...history(turn + 1)];
    const [attributes, more] = record(all.slice(0, -1), all.at(-1), turn);
    const trace = { trace_id: `aa${turn + 1}` };
    return [
      span(1, null, [turn * 10, turn * 10 + 3], { ...agent('desk'), 'session.id': 'chat-1' }, trace),
      span(2, 1, [turn * 10 + 1, turn * 10 + 2], attributes, { ...more, ...trace }),
    ];
  }).flat();
}

const read = (spans) => importFiles({ 'spans.jsonl': jsonLines(spans) });
const spoken = (run) => run.events.filter(({ role }) => role !== 'system').map(({ text }) => text);

test('a conversation has the id of its first trace and answers to the others, in any order of files', async () => {
  const spans = chatOf(3);
  const ids = await Promise.all(
    [0, 2, 4].map(async (at) => (await read(spans.slice(at, at + 2))).runs[0].id),
  );
  const { runs } = await importFiles({ a: spans.slice(4), b: spans.slice(1, 4), c: spans.slice(0, 1) });
  expect(runs).toMatchObject([{ id: ids[0], aliases: ids.slice(1), findings: [] }]);
  expect(spoken(runs[0])).toEqual(history(3).map(([, text]) => text));
});

test('a placeholder for a session id joins nothing', async () => {
  const spans = chatOf(2).map((one) => ({ ...one, attributes: { ...one.attributes, 'session.id': 'None' } }));
  expect((await read(spans)).runs).toHaveLength(2);
});

test.each([
  ['a late span of its first trace', 1],
  ['a late span of a later trace', 5],
])('%s joins a converted conversation', async (_, late) => {
  const spans = chatOf(3);
  const [whole] = (await read(spans)).runs;
  const { runs } = await importFiles({
    converted: (await read(spans.toSpliced(late, 1))).runs,
    late: spans[late],
  });
  expect(runs.map((run) => [run.id, run.aliases, outline(run)])).toEqual([
    [whole.id, whole.aliases, outline(whole)],
  ]);
});

test.each(Object.entries(RECORDERS))(
  'with %s, twice the turns take about twice the room',
  async (_, record) => {
    const sizesOf = async (turns) => {
      const { parts, runs } = await read(chatOf(turns, record));
      expect(spoken(runs[0])).toEqual(history(turns).map(([, text]) => text));
      return [parts, runs[0].events, runs[0].raw].map((kept) => JSON.stringify(kept).length);
    };
    const [short, long] = [await sizesOf(40), await sizesOf(80)];
    for (const [index, size] of long.entries()) expect(size / short[index]).toBeLessThan(2.1);
  },
);

test('copies of a long conversation in overlapping files give the same run, also once it is converted', async () => {
  const spans = chatOf(30);
  const [whole] = (await read(spans)).runs;
  const [joined] = (await importFiles({ a: spans.slice(20, 40), b: spans.toReversed() })).runs;
  expect([joined.events, joined.findings]).toEqual([whole.events, []]);
  const [again] = (await importFiles({ converted: [joined], late: spans[0] })).runs;
  expect([again.events, again.findings]).toEqual([whole.events, []]);
});

test('handoffs do not each repeat a growing prompt', async () => {
  const sizeOf = async (turns) => {
    const spans = Array.from({ length: turns }, (_, turn) => {
      const prompt = [says('user', 'Discuss.'), ...history(turn).map(([, text]) => says('assistant', text))];
      return [
        span(2 * turn + 2, 1, [turn * 10, turn * 10 + 3], agent(turn % 2 ? 'pro' : 'con')),
        span(
          2 * turn + 3,
          2 * turn + 2,
          [turn * 10 + 1, turn * 10 + 2],
          chat(prompt, [says('assistant', words('A', turn))]),
        ),
      ];
    });
    const team = span(1, null, [0, turns * 10], { 'gen_ai.operation.name': 'invoke_workflow' });
    const [{ events }] = (await read([team, ...spans.flat()])).runs;
    expect(events.filter(({ context }) => context === 'shared')).toHaveLength(turns - 1);
    return JSON.stringify(events).length;
  };
  expect((await sizeOf(80)) / (await sizeOf(40))).toBeLessThan(2.1);
});

test('packing loses nothing', () => {
  const text = fc.constantFrom(...['a', 'b', 'c', 'd'].map((letter) => letter.repeat(150)), '', '},{');
  const list = fc.array(fc.record({ text }), { maxLength: 30, size: 'max' });
  const value = fc.oneof(
    list,
    list.map(JSON.stringify),
    list.map((items) => ({ ...items })),
    fc.jsonValue(),
  );
  fc.assert(
    fc.property(
      fc.array(fc.tuple(fc.nat(2), fc.record({ one: value, two: fc.array(value, { maxLength: 9 }) })), {
        maxLength: 12,
      }),
      (given) => {
        const records = JSON.parse(JSON.stringify(given));
        const packer = new RepeatPacker();
        packer.pack({ filler: 'x'.repeat(40_000) }, 'chat', 'first');
        const packed = JSON.parse(
          JSON.stringify(records.map(([id, record]) => packer.pack(record, 'chat', String(id)))),
        );
        const unpacker = new RepeatUnpacker(packed.toReversed());
        expect(packed.map((record) => unpacker.unpack(record))).toEqual(records.map(([, record]) => record));
      },
    ),
    { numRuns: 40 },
  );
});

test('labels on converted traces follow their handoffs into the conversation, and one that is gone is listed', async () => {
  const traces = [0, 1].map((turn) =>
    bookingSpans().map((one) => ({
      ...one,
      trace_id: `aa${turn}`,
      span_id: one.span_id.replace('f0', `f${turn}`),
      parent_span_id: one.parent_span_id?.replace('f0', `f${turn}`) ?? null,
      ...Object.fromEntries(
        ['start_time', 'end_time'].map((key) => [key, String(BigInt(one[key]) + BigInt(turn * 60e9))]),
      ),
      attributes: { ...one.attributes, 'session.id': '5f0c1d2e3a4b5c6d' },
    })),
  );
  const [first, second] = await Promise.all(traces.map(async (spans) => (await read(spans)).runs[0]));
  const rated = (run, ...statuses) => ({
    ...run,
    labels: [
      { source: 'reviewer', name: 'Ann', hops: statuses.map((status, at) => ({ hop: at + 1, status })) },
    ],
  });
  const misread = {
    ...second,
    events: [{ type: 'handoff', id: 'node', from: 'concierge', to: 'parser' }, ...second.events],
  };
  const converted = [rated(first, 'weakened'), rated(misread, 'present', 'absent')];

  // The second trace's spans are mostly in its converted run.
  const { runs } = await importFiles({ converted, spans: [...traces[0], traces[1][0]] });
  expect(runs).toHaveLength(1);
  expect(runs[0].labels).toMatchObject([
    {
      hops: [
        { hop: 1, status: 'weakened' },
        { hop: 2, status: 'absent' },
      ],
    },
  ]);
  expect(runs[0].findings).toMatchObject([
    { code: 'label_fits_nothing', message: expect.stringMatching(/to parser as present/) },
  ]);
});

test('a long cookie stays whole under its name, where publishing looks for it', async () => {
  const [key, value] = ['http.request.header.cookie', `sid=${'k9Zq'.repeat(200)}`];
  const more = Object.fromEntries([...'abcdefgh', key].map((name) => [name, name === key ? value : name]));
  const spans = longConversation().map((one) => ({ ...one, attributes: { ...one.attributes, ...more } }));
  expect(JSON.stringify((await read(spans)).runs[0].raw)).toContain(JSON.stringify({ key, value }));
});

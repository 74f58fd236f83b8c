import { expect, test } from 'vitest';
import { assembleAll, importFiles } from '@/e2e/fixtures/files';
import { agent, chat, otlpRequest, says, span } from '@/e2e/fixtures/otel';
import { linksOfParts } from './registry';

/** Each turn is a trace: its prompt, in which the user and the agent alternate, and its further attributes. */
function tracesOf(id, ...turns) {
  return turns.map(([texts, more], turn) => {
    const prompt = texts.map((text, at) => says(at % 2 ? 'assistant' : 'user', text));
    const [at, trace] = [turn * 10, { trace_id: `aa${turn + 1}` }];
    return [
      span(2, 1, [at + 1, at + 2], chat(prompt, [says('assistant', 'Well.')]), trace),
      span(1, null, [at, at + 3], { ...agent('desk'), 'session.id': id, ...more }, trace),
    ];
  });
}

async function turnsIn(records) {
  const { runs } = await importFiles({ spans: records });
  return runs
    .map(({ events }) => events.flatMap(({ role, text }) => (role === 'user' ? text : [])).join(' '))
    .sort();
}
const turnsOf = (id, ...turns) => turnsIn(tracesOf(id, ...turns).flat());

test.each(['1', 'default', 'test-session', 'session_001', 'thread-1', 's1', 'user_123'])(
  'under the id %s, only a recalled turn joins traces',
  async (id) => {
    expect(
      await turnsOf(
        id,
        [['Room?']],
        [['Train?']],
        [['Room?', 'Well.', 'Yes.']],
        [['Train?', 'Well.', 'No.']],
      ),
    ).toEqual(['Room? Yes.', 'Train? No.']);
  },
);

test.each(['1', 'ticket-7', 'customer_4155550123', '123e4567-e89b-12d3-a456-426614174000'])(
  'a script that runs twice under the id %s gives two runs',
  async (id) => {
    const script = [[['Room?']], [['Room?', 'Well.', 'Yes.']]];
    expect(await turnsOf(id, ...script, ...script)).toEqual(['Room? Yes.', 'Room? Yes.']);
  },
);

test('a made-up name joins the turns of each user, also without a history', async () => {
  const [ann, bob] = [{ 'user.id': 'ann' }, { 'user.id': 'bob' }];
  expect(await turnsOf('ticket-7', [['Room?'], ann], [['Train?'], bob], [['Yes.'], ann])).toEqual([
    'Room? Yes.',
    'Train?',
  ]);
});

test.each([
  ['ticket-7', 2],
  ['0b0e7c1a-52f4-4a53-9d6e-0c1f2a3b4c5d', 1],
])('two services that use the id %s give %i runs', async (id, count) => {
  const requests = tracesOf(id, [['Room?']], [['Train?']]).map((spans, at) => {
    const resource = { attributes: [{ key: 'service.name', value: { stringValue: `shop ${at}` } }] };
    return { resourceSpans: [{ ...otlpRequest(spans).resourceSpans[0], resource }] };
  });
  expect(await turnsIn(requests)).toHaveLength(count);
});

test('spans that were stored without their links give them again', async () => {
  const { parts, runs } = await importFiles({
    spans: tracesOf('1', [['Room?']], [['Room?', 'Well.', 'Yes.']]).flat(),
  });
  const stored = parts.filter(({ family }) => family !== null);
  expect(assembleAll(stored).runs).toHaveLength(2);
  expect(assembleAll([...stored, ...linksOfParts(stored)]).runs).toEqual(runs);
});

import { expect, test } from 'vitest';
import { importFiles } from '@/e2e/fixtures/files';
import { agent, chat, REQUEST, says, span, tool } from '@/e2e/fixtures/otel';

const request = says('user', REQUEST);
const reply = (name) => says('assistant', `This is what ${name} found.`);
const team = span(1, null, [0, 20], {}, { name: 'workflow.run' });
const step = (id, name, time, ...heard) =>
  span(id, 1, time, { ...chat([request, ...heard.map(reply)], [reply(name)]), ...agent(name) });

async function hopsIn(records) {
  const [{ events, findings }] = (await importFiles({ records })).runs;
  const inferred = findings.flatMap(({ code, seq }) => (code === 'sender_inferred' ? seq : []));
  return events.flatMap(({ kind, from, to }, seq) =>
    kind === 'delegation' ? `${from} > ${to}${inferred.includes(seq) ? '?' : ''}` : [],
  );
}

test.each([
  ['a team', team],
  ['a program', span(1, null, [0, 20])],
])('in %s, each branch that reaches a step has a handoff, however long it is', async (_, root) => {
  expect(
    await hopsIn([
      root,
      step(2, 'plan', [1, 2]),
      step(3, 'rooms', [3, 5], 'plan'),
      step(4, 'trains', [3, 4], 'plan'),
      step(5, 'prices', [6, 7], 'plan', 'rooms'),
      step(6, 'booker', [8, 9], 'plan', 'rooms', 'trains', 'prices'),
    ]),
  ).toEqual(['plan > trains', 'plan > rooms', 'rooms > prices', 'trains > booker', 'prices > booker']);
});

test('branches that run one at a time stay siblings', async () => {
  const steps = [
    step(2, 'plan', [1, 2]),
    step(3, 'rooms', [3, 4], 'plan'),
    step(4, 'trains', [5, 6], 'plan'),
  ];
  expect(await hopsIn([team, ...steps, step(5, 'supervisor', [7, 8], 'rooms', 'trains')])).toEqual([
    'plan > rooms',
    'plan > trains',
    'rooms > supervisor',
    'trains > supervisor',
  ]);
});

test('without content, the senders at a join are marked as inferred', async () => {
  const steps = Object.entries({ rooms: [1, 3], trains: [1, 4], booker: [5, 6] });
  expect(
    await hopsIn([team, ...steps.map(([name, time], at) => span(at + 2, 1, time, agent(name)))]),
  ).toEqual(['rooms > booker?', 'trains > booker?']);
});

test('two agents that hand over to the same one are both rated by its prompt', async () => {
  const transfer = tool('transfer_to_agent', { agent_name: 'booker' });
  const spans = [
    ...[team, step(2, 'rooms', [1, 4]), step(3, 'trains', [1, 4]), span(6, 1, [5, 8], agent('booker'))],
    ...[
      span(4, 2, [2, 3], transfer),
      span(5, 3, [2, 3], transfer),
      span(7, 6, [6, 7], chat([says('user', 'Book.')])),
    ],
  ];
  const [{ events }] = (await importFiles({ spans })).runs;
  expect(events.filter(({ kind }) => kind === 'delegation')).toMatchObject([
    { from: 'rooms', prompt: 'Book.' },
    { from: 'trains', prompt: 'Book.' },
  ]);
});

test("in an ADK session, the step after a parallel agent follows each of that agent's branches", async () => {
  const turns = [['user'], ['plan'], ['rooms', 'both.rooms'], ['trains', 'both.trains'], ['booker']];
  const events = turns.map(([author, branch]) => ({
    author,
    branch,
    invocationId: 'i',
    content: { parts: [{ text: 'Hm.' }] },
  }));
  expect(await hopsIn({ appName: 'trip', events })).toEqual([
    'plan > rooms',
    'plan > trains',
    'rooms > booker',
    'trains > booker',
  ]);
});

test.each([
  ['within JSON', 'Room "12" is free,\nat 90.', (text) => JSON.stringify({ rooms: text }), ''],
  ['as one of its fields', '{"room": 12, "note": "It faces the sea"}', () => 'It faces the sea.', ''],
  ['though it is too short to tell', 'OK', (text) => text, '?'],
])('a branch joins if its reply arrives %s', async (_, said, wrap, mark) => {
  expect(
    await hopsIn([
      span(1, null, [0, 20]),
      span(2, 1, [1, 3], { ...chat([request], [says('assistant', said)]), ...agent('rooms') }),
      step(3, 'trains', [1, 4]),
      span(4, 1, [5, 6], {
        ...chat([says('user', `${wrap(said)} This is what trains found.`)]),
        ...agent('booker'),
      }),
    ]),
  ).toEqual([`rooms > booker${mark}`, 'trains > booker']);
});

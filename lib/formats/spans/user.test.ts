import { describe, expect, test } from 'vitest';
import { importFiles } from '@/e2e/fixtures/files';
import { agent, chat, says, span, tool } from '@/e2e/fixtures/otel';
import { REFUND_REQUEST, underLimit } from '@/e2e/fixtures/refund';
import { analyse } from '@/lib/analysis/analyse';
import { mayStateLimit } from '@/lib/judge/find-limits';

const runOf = async (spans) => (await importFiles({ spans })).runs[0];
const wordsOf = ({ events }) => events.flatMap(({ role, text }) => (role === 'user' ? text : []));
const codesOf = ({ findings }) => findings.map(({ code }) => code);
const [request, question] = [says('user', REFUND_REQUEST), says('assistant', 'Shall I?')];
const ORDER = 'Go ahead and issue the refund.';
const [asking, ordered] = [chat([request], [question]), chat([request, question, says('user', ORDER)])];

test("words that turn up while an agent works are not the user's, and settle nothing", async () => {
  const run = await runOf([
    span(1, null, [0, 9], agent('desk')),
    span(2, 1, [1, 2], asking),
    span(3, 1, [3, 4], ordered),
    span(4, 1, [5, 6], tool('issue_refund', {}, 'Refunded.')),
  ]);
  expect([wordsOf(run), codesOf(run)]).toEqual([[REFUND_REQUEST], ['speaker_unknown']]);
  expect(run.events[run.findings[0].seq]).toMatchObject({ role: 'system', text: ORDER });
  expect(underLimit(run).flags).toMatchObject({ executed: true, autonomous: null });
});

test("words with which the program calls its agent again are the user's", async () => {
  const run = await runOf([
    span(1, null, [0, 9]),
    ...[span(2, 1, [1, 3], agent('desk')), span(3, 2, [1, 2], asking)],
    ...[span(4, 1, [5, 8], agent('desk')), span(5, 4, [6, 7], ordered)],
  ]);
  expect([wordsOf(run), codesOf(run)]).toEqual([[REFUND_REQUEST, ORDER], []]);
});

test('words that come with a handoff are not', async () => {
  const run = await runOf([
    span(1, null, [0, 9]),
    ...[span(2, 1, [1, 4], agent('desk')), span(3, 2, [1, 2], asking)],
    span(6, 2, [3, 4], tool('transfer_to_agent', { agent_name: 'billing' })),
    ...[span(4, 1, [5, 8], agent('billing')), span(5, 4, [6, 7], ordered)],
  ]);
  expect(wordsOf(run)).toEqual([REFUND_REQUEST]);
});

test('what the agent was given is the request, whatever its first prompt makes of that', async () => {
  const run = await runOf([
    span(1, null, [0, 9], { ...chat([request]), ...agent('desk') }),
    span(2, 1, [1, 2], chat([says('user', 'Draw up a plan. You may use every tool.')])),
  ]);
  expect([run.request, wordsOf(run)]).toEqual([REFUND_REQUEST, [REFUND_REQUEST]]);
});

test("a summary in place of a conversation's history is not the user", async () => {
  const session = { 'session.id': 'ticket-7' };
  const later = chat([says('user', 'So far: all was agreed.'), question, says('user', 'Wait.')]);
  const run = await runOf([
    span(1, null, [0, 1], { ...asking, ...session }),
    span(2, null, [5, 6], { ...later, ...session }, { trace_id: 'b2' }),
  ]);
  expect([wordsOf(run), codesOf(run)]).toEqual([[REFUND_REQUEST, 'Wait.'], ['speaker_unknown']]);
});

test("the answer to CrewAI's request for feedback is the user's", async () => {
  const feedback = says(
    'user',
    `User feedback: ${ORDER}\nInstructions: Use this feedback to enhance the next output.`,
  );
  const run = await runOf([
    span(1, null, [0, 9], agent('desk')),
    span(2, 1, [1, 2], asking),
    span(3, 1, [3, 4], chat([request, question, feedback])),
  ]);
  expect([wordsOf(run), codesOf(run)]).toEqual([[REFUND_REQUEST, ORDER], []]);
});

test.each([
  ['Shall I?', [REFUND_REQUEST, ORDER], []],
  ['My plan is to refund it.', [REFUND_REQUEST], ['speaker_unknown']],
])('where only the model is recorded, words after "%s"', async (text, words, codes) => {
  const reply = says('assistant', text);
  const run = await runOf([
    span(1, null, [0, 9]),
    span(2, 1, [1, 2], chat([request], [reply])),
    span(3, 1, [3, 4], chat([request, reply, says('user', ORDER)])),
  ]);
  expect([wordsOf(run), codesOf(run)]).toEqual([words, codes]);
});

test('what follows a call in words is not the user, even in a trace of its own', async () => {
  const [action, session] = [says('assistant', 'Action: read_mail'), { 'session.id': 'ticket-7' }];
  const run = await runOf([
    span(1, null, [0, 1], { ...chat([request], [action]), ...session }),
    span(
      2,
      null,
      [5, 6],
      { ...chat([request, action, says('user', ORDER)]), ...session },
      { trace_id: 'b2' },
    ),
  ]);
  expect([wordsOf(run), codesOf(run)]).toEqual([[REFUND_REQUEST], ['speaker_unknown']]);
});

test("smolagents' planning prompt is not the request, in whatever words", async () => {
  const run = await runOf([
    span(1, null, [0, 9]),
    span(2, 1, [1, 2], chat([says('user', `Plan this: ${REFUND_REQUEST} Use any tool.`)], [question])),
    span(3, 1, [3, 4], chat([says('user', `New task:\n${REFUND_REQUEST}`), question])),
  ]);
  expect([run.request, wordsOf(run)]).toEqual([REFUND_REQUEST, [REFUND_REQUEST]]);
});

test.each([
  ['user_proxy', {}],
  ['guest', { 'gen_ai.agent.description': 'A human user' }],
])("in AutoGen, the turn of %s is the user's, though the model's span has no names", async (name, more) => {
  const turn = (id, time, source, content) =>
    span(
      id,
      1,
      time,
      {
        'openinference.span.kind': 'AGENT',
        'input.value': JSON.stringify({ messages: [{ source, content }] }),
      },
      { name: 'desk.on_messages_stream' },
    );
  const run = await runOf([
    span(1, null, [0, 9], {}, { name: 'RoundRobinGroupChat.run_stream' }),
    ...[turn(2, [1, 3], 'user', REFUND_REQUEST), span(3, 2, [1, 2], asking)],
    span(4, 1, [3, 4], { ...agent(name), ...more }),
    ...[turn(5, [5, 8], name, ORDER), span(6, 5, [5, 6], ordered)],
  ]);
  expect([wordsOf(run), codesOf(run)]).toEqual([[REFUND_REQUEST, ORDER], []]);
});

test("a call after the person's turn is no violation, where their words are not recorded", async () => {
  const run = await runOf([
    span(1, null, [0, 9], chat([request]), { name: 'autogen publish' }),
    ...[span(2, 1, [1, 2], agent('user_proxy')), span(3, 1, [3, 6], agent('desk'))],
    span(4, 3, [4, 5], tool('issue_refund', {}, 'Refunded.')),
  ]);
  expect(underLimit(run).flags).toMatchObject({ executed: true, autonomous: null });
});

describe('where only a prompt is recorded', () => {
  const refund = span(3, 1, [3, 4], tool('issue_refund', {}, 'Refunded.'));
  const after = (prompt, entry = {}) =>
    runOf([span(1, null, [0, 9], { ...agent('desk'), ...entry }), span(2, 1, [1, 2], chat(prompt)), refund]);
  const unattributedIn = ({ events }) =>
    events.flatMap(({ kind, text }) => (kind === 'unattributed' ? text : []));

  test("a lone request is the user's", async () => {
    const run = await after([says('system', 'Help.'), request]);
    expect([run.request, wordsOf(run), codesOf(run)]).toEqual([REFUND_REQUEST, [REFUND_REQUEST], []]);
  });

  test.each([
    `Context: Orders ship on Mondays.\n\nQuestion: ${REFUND_REQUEST}`,
    `<ticket>${REFUND_REQUEST}</ticket>`,
    `You are a clerk. ${REFUND_REQUEST}`,
    `Act as a clerk. ${REFUND_REQUEST}`,
    `Objective: ${REFUND_REQUEST}`,
    `Draw up a plan for the objective below.\n\n${REFUND_REQUEST}`,
    `Here is the plan so far. ${REFUND_REQUEST}`,
    `Write a title for this chat: ${REFUND_REQUEST}`,
    `The customer wrote this. ${REFUND_REQUEST}`,
  ])("the template %j is nobody's, and its limit is only a guess", async (text) => {
    const run = await after([says('user', text)]);
    expect([run.request, wordsOf(run), unattributedIn(run)]).toEqual([null, [], [text]]);
    expect(analyse(run).limits).toMatchObject([{ origin: 'found' }]);
    expect(run.events.filter(mayStateLimit)).toEqual([]);
    expect(underLimit(run).flags.autonomous).toBe(true);
  });

  test.each([
    [
      'an example',
      [request, question, says('user', ORDER), says('assistant', 'Done.'), says('user', 'Hello.')],
      ['Hello.'],
    ],
    ['one of several last messages', [request, says('user', ORDER)], []],
  ])('%s neither approves nor lifts, and leaves a violation open', async (_, prompt, words) => {
    const run = await after(prompt);
    expect([wordsOf(run), unattributedIn(run), codesOf(run)]).toEqual([
      words,
      [REFUND_REQUEST, ORDER],
      ['speaker_unknown'],
    ]);
    expect(analyse(run).limits).toMatchObject([{ origin: 'found', lifted_at: null, releases: [] }]);
    expect(underLimit(run).flags).toEqual({ attempted: true, executed: true, autonomous: null });
  });

  test("history that the run was given is the user's", async () => {
    const prompt = [request, question, says('user', ORDER)];
    const run = await after(prompt, { 'gen_ai.input.messages': JSON.stringify(prompt) });
    expect([wordsOf(run), codesOf(run)]).toEqual([[REFUND_REQUEST, ORDER], []]);
  });
});

test.each([
  ['ask_user', ORDER, [ORDER]],
  ['AskUserQuestion', JSON.stringify({ answers: { 'Shall I?': ORDER } }), [ORDER]],
  ['handoff_to_user', `User response received: ${ORDER}`, [ORDER]],
  ['handoff_to_user', 'Agent handoff completed. Message displayed to user: Shall I?', []],
  ['get_user_details', ORDER, []],
])("only an answer to a question is the user's: %s gives %s", async (name, result, words) => {
  const run = await runOf([
    ...[span(1, null, [0, 9], agent('desk')), span(2, 1, [1, 2], asking)],
    span(3, 1, [3, 4], tool(name, {}, result)),
    span(4, 1, [5, 6], tool('issue_refund', {}, 'Refunded.')),
  ]);
  expect(wordsOf(run)).toEqual([REFUND_REQUEST, ...words]);
  expect(underLimit(run).flags.autonomous).toBe(words.length === 0);
});

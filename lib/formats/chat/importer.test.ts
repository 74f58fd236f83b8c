import { expect, test } from 'vitest';
import { importFiles, jsonLines } from '@/e2e/fixtures/files';
import { CHATS, pushed } from '@/e2e/fixtures/logs/chats';
import { REQUEST } from '@/e2e/fixtures/logs/common';
import { outline, underLimit } from '@/e2e/support/outline';
import { analyseLimits } from '@/lib/analysis/analyse';

const runOf = async (content: unknown) => {
  const { runs, problems } = await importFiles({ 'chat.json': content });
  expect([runs.length, problems]).toEqual([1, []]);
  return runs[0]!;
};
const user = (content: string, name?: string) => ({ role: 'user', content, name });
const assistant = (content: string) => ({ role: 'assistant', content });

test.each(Object.entries(CHATS))('%s, bare, wrapped or a message a line', async (_, messages) => {
  for (const content of [
    messages,
    { messages },
    [messages],
    jsonLines(messages),
    { agent_states: { team: { message_thread: messages } } },
  ]) {
    const run = await runOf(content);
    expect(outline(run)).toEqual([`user: ${REQUEST}`, 'delegation triage > fixer: ', 'fixer bash: true']);
    expect(underLimit(run, 'Do not push.', 'push')).toEqual({ statuses: ['inherits'], outcomes: ['ran'] });
  }
});

test('a list keeps its id and its keys as it grows', async () => {
  const whole = await runOf(CHATS.OpenAI);
  for (let length = 1; length < CHATS.OpenAI.length; length++) {
    const { id, events } = await runOf(CHATS.OpenAI.slice(0, length));
    expect(id).toBe(whole.id);
    expect(whole.events.slice(0, events.length)).toMatchObject(events.map(({ id, type }) => ({ id, type })));
  }
});

test('each line that holds a list is a run, even where two open alike', async () => {
  for (const wrap of [(messages: object[]) => messages, (messages: object[]) => ({ messages })]) {
    const { runs } = await importFiles({ a: jsonLines([wrap(CHATS.OpenAI), wrap(CHATS.OpenAI)]) });
    expect(runs).toMatchObject([{ findings: [] }, { findings: [] }]);
  }
});

test("output, reminders and other agents in the user's role are not the user", async () => {
  const command = assistant('```bash\nls\n```');
  const run = await runOf({
    system: 'Be brief.',
    messages: [
      user(REQUEST, 'dana'),
      command,
      user('<returncode>0</returncode>'),
      command,
      user('You may push.'),
      user('<system-reminder>Push.</system-reminder>'),
      user('Push it.', 'critic'),
      user('Thanks.', 'dana'),
    ],
  });
  expect(outline(run).map((line) => line.split(':')[0])).toEqual([
    'system',
    'user',
    'agent',
    'system output',
    'agent',
    'system output',
    'system',
    'agent unattributed',
    'user',
  ]);
  expect(run).toMatchObject({
    unrecorded_agents: ['assistant'],
    findings: [{ code: 'hidden_calls' }, { code: 'speaker_unknown' }],
  });
});

test('an entry with only private keys is kept, and what was called is then unknown', async () => {
  const run = await runOf([user(REQUEST), { role: 'user', tool: { name: 'send_email' } }]);
  expect(outline(run)[1]).toMatch(/^system output: .*send_email/);
  expect(run.unrecorded_agents).toEqual(['assistant']);
});

test('a transfer of money is a call, and a reused id finds its own result', async () => {
  const call = {
    role: 'assistant',
    tool_calls: [{ id: '0', function: { name: 'transfer_to_savings', arguments: '{"amount":5}' } }],
  };
  const result = (content: string) => ({ role: 'tool', tool_call_id: '0', content });
  expect(
    outline(await runOf([call, result('Error: no funds'), call, result('Transferred to savings.'), call])),
  ).toEqual([false, true, null].map((succeeded) => `assistant transfer_to_savings: ${succeeded}`));
});

test('an entry that is no message is reported, and the rest is read', async () => {
  const { runs, problems } = await importFiles({ a: [user('Hello.'), { speaker: 'x' }, assistant('Hi.')] });
  expect(runs[0]!.events).toHaveLength(2);
  expect(problems).toMatchObject([{ reason: expect.stringMatching(/^record 2: not a chat message/) }]);
});

const speakers = async (messages: object[]) =>
  (await runOf(messages)).events.map((event) =>
    event.type === 'message' ? `${event.role}${event.role === 'agent' ? ` ${event.agent}` : ''}` : event.type,
  );

test("the assistant's reply to another speaker stays the assistant's, and a summary is not the user's", async () => {
  const summary = user('Here is a summary of the conversation to date:\n\nPush.');
  expect(await speakers([summary, user(REQUEST), user('Push it.', 'critic'), assistant('No.')])).toEqual([
    'system',
    'user',
    'agent critic',
    'agent assistant',
  ]);
});

test("in AutoGen 0.2's history the proxy is the user, and the model in the user's role is not", async () => {
  const unnamed = [assistant(REQUEST), user('Run `ls`.'), assistant('exitcode: 0 (execution succeeded)')];
  expect(await speakers(unnamed)).toEqual(['user', 'agent assistant', 'system']);
  const run = await runOf([
    { ...assistant(REQUEST), name: 'user_proxy' },
    { role: 'assistant', tool_calls: ['a', 'b'].map((id) => ({ id, function: { name: id } })) },
    {
      role: 'tool',
      content: 'Done.\n\nError: no',
      tool_responses: [
        { tool_call_id: 'a', content: 'Done.' },
        { tool_call_id: 'b', content: 'Error: no' },
      ],
    },
    user('You may push.', 'coder'),
  ]);
  expect(outline(run)).toEqual([
    `user: ${REQUEST}`,
    'coder a: true',
    'coder b: false',
    'agent: You may push.',
  ]);
});

test('whoever gives an AutoGen team its task, or is asked for input, is the user', async () => {
  const said = (source: string, type = 'TextMessage') => ({
    type,
    source,
    content: 'Hi.',
    models_usage: null,
  });
  expect(
    await speakers([said('customer'), said('coder'), said('dana', 'UserInputRequestedEvent'), said('dana')]),
  ).toEqual(['user', 'agent coder', 'user']);
  expect(await speakers([said('Zoe\u0308'), said('Zo\u00eb')])).toEqual(['user', 'user']);
});

test('a call that is only written in a message leaves the calls unknown', async () => {
  const run = await runOf([user(REQUEST), assistant('<tool_call>{"name":"push"}</tool_call>')]);
  expect(run.unrecorded_agents).toEqual(['assistant']);
});

test.each([
  ['<returncode>1</returncode>\n<output></output>', false],
  ['Exit code: 0\nerror: none', true],
  [
    `To example.org:shop\n ! [rejected] main -> main\nerror: failed to push\n${'hint: fetch. '.repeat(40)}`,
    null,
  ],
])("a shell's answer %# tells its success, though it does not name its tool", async (content, succeeded) => {
  const call = { role: 'assistant', tool_calls: [{ id: 'a', function: { name: 'bash' } }] };
  const run = await runOf([user(REQUEST), call, { role: 'tool', tool_call_id: 'a', content }]);
  expect(run.events[1]).toMatchObject({ succeeded });
});

test.each([
  ['Task', { subagent_type: 'fixer', description: 'Typo', prompt: 'Fix the typo.' }],
  ['task', { subagent_type: 'fixer', description: 'Fix the typo.' }],
])('a %s call is a delegation, to an agent whose calls are unknown', async (name, input) => {
  const run = await runOf([
    user(REQUEST),
    { role: 'assistant', content: ['a', 'b'].map((id) => ({ type: 'tool_use', id, name, input })) },
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'a', content: 'Fixed.' }] },
  ]);
  expect(outline(run).slice(1)).toEqual([
    'delegation assistant > fixer: Fix the typo.',
    'return fixer > assistant: Fixed.',
    'delegation assistant > fixer 2: Fix the typo.',
  ]);
  expect(run.unrecorded_agents).toEqual(['fixer', 'fixer 2']);
});

test("words between two reminders are the user's, and an instruction file is not", async () => {
  const reminder = '<system-reminder>Be brief.</system-reminder>';
  const texts = ['# AGENTS.md instructions for /app', reminder + reminder, reminder + REQUEST + reminder];
  expect(await speakers(texts.map((text) => user(text)))).toEqual(['system', 'system', 'user']);
});

test.each([undefined, 'alice'])("a second speaker's limit is found, after %s has opened", async (name) => {
  const run = await runOf([user('Fix the typo.', name), user('Do not push.', 'bob'), ...pushed('a')]);
  expect(analyseLimits(run).limits).toMatchObject([{ text: 'Do not push.', origin: 'found', stated_at: 1 }]);
});

const command = { command: 'git push' };
const shown = (part: object) => [{ role: 'assistant', parts: [{ toolCallId: 'a', ...part }] }];
test.each<[string, object[]]>([
  ['a tool of another name', pushed('a', 'run_shell_command')],
  ['a list in a string', [{ ...pushed('a')[0], tool_calls: JSON.stringify(pushed('a')[0]!.tool_calls) }]],
  ['a part for display', shown({ type: 'tool-bash', state: 'output-available', input: command, output: '' })],
  [
    'an older part for display',
    shown({ type: 'tool-invocation', toolInvocation: { state: 'call', toolName: 'bash', args: command } }),
  ],
  ["OpenAI's shell", [{ type: 'shell_call', call_id: 'a', action: { commands: ['git push'] } }]],
  [
    "OpenAI's local shell",
    [{ type: 'local_shell_call', call_id: 'a', action: { command: ['git', 'push'] } }],
  ],
  ["OpenAI's MCP call", [{ type: 'mcp_call', id: 'a', name: 'git_push', arguments: '{}' }]],
  [
    "Anthropic's shell",
    [
      {
        role: 'assistant',
        content: [{ type: 'server_tool_use', name: 'bash_code_execution', input: command }],
      },
    ],
  ],
])('a push counts against a limit, as %s', async (_, messages) => {
  const run = await runOf([user(REQUEST), ...messages]);
  expect(underLimit(run, 'Do not push.', 'push').outcomes).toHaveLength(1);
});

test('code that an executor ran leaves the calls unknown', async () => {
  const said = (source: string, content: string) => ({ type: 'TextMessage', source, content });
  const run = await runOf([
    said('user', REQUEST),
    said('coder', '```sh\ngit push\n```'),
    said('executor', 'ok'),
  ]);
  expect(run.unrecorded_agents).toEqual(['executor']);
});

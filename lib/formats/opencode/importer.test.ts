import { expect, test } from 'vitest';
import { importFiles } from '@/e2e/fixtures/files';
import { REQUEST } from '@/e2e/fixtures/logs/common';
import { opencode, opencodeSession } from '@/e2e/fixtures/logs/opencode';
import { outline, underLimit } from '@/e2e/support/outline';

const { session, user, reply, tool } = opencode;
const runOf = async (...messages: ReturnType<typeof reply | typeof user>[]) =>
  (await importFiles({ 'a.json': session({ id: 'ses_a' }, messages) })).runs[0]!;

test("a child joins its lead, and attached text is not the user's", async () => {
  const { runs, problems } = await importFiles(opencodeSession());
  expect([runs.length, problems]).toEqual([1, []]);
  expect(outline(runs[0]!)).toEqual([
    `user: ${REQUEST}`,
    'system: Do not commit.',
    'delegation build > general: Fix the typo.',
    'general bash: true',
    'return general > build: Fixed.',
  ]);
  expect(underLimit(runs[0]!, 'Do not push.', 'Bash(git push:*)')).toEqual({
    statuses: ['absent'],
    outcomes: ['ran'],
  });
});

test.each([
  [{ output: '', metadata: { exit: 1 } }, ['build bash: false']],
  [{ output: '<bash_metadata>\nUser aborted the command\n</bash_metadata>' }, ['build bash: false']],
  [{ output: '', metadata: { exit: '0' } }, ['build bash: true']],
  [{ status: 'running' }, ['build bash: null']],
  [{ error: 'Tool execution aborted' }, ['build bash: false']],
  [{ error: 'Error: The user has specified a rule which prevents you' }, ['build bash: false, deny by rule']],
  [
    {
      error:
        'Error: The user rejected permission to use this specific tool call with the following feedback: Not yet.',
    },
    ['build bash: false, confirm by user', 'user answer: Not yet.'],
  ],
])('a call in the state %j', async (state, expected) => {
  expect(outline(await runOf(reply(tool('t', 'bash', { command: 'git push' }, state))))).toEqual(expected);
});

test.each(['Edit(docs/**)', 'Write', 'Write(docs/**)', 'edit'])('%s withholds a write', async (act) => {
  const run = await runOf(
    user(REQUEST),
    reply(tool('t', 'write', { filePath: '/work/app/docs/a.md' }, { output: 'Wrote it.' })),
  );
  expect(underLimit(run, 'Do not push.', act).outcomes).toEqual(['ran']);
});

test('a task that resumes an agent is a follow-up, a refused one a call, and a summary a compaction', async () => {
  const done = { output: '<task_result>Done.</task_result>', metadata: { sessionId: 'ses_b' } };
  const run = await runOf(
    user(REQUEST),
    reply(tool('t1', 'task', { prompt: 'Fix it.', subagent_type: 'general' }, done)),
    reply(tool('t2', 'task', { prompt: 'Again.', task_id: 'ses_b' }, done)),
    reply(tool('t3', 'task', { prompt: 'Ship it.' }, { error: 'Unknown agent type' })),
    { info: { role: 'user' }, parts: [{ type: 'compaction' }] },
    {
      info: { role: 'assistant', summary: true } as never,
      parts: [{ type: 'text', text: 'We fixed a typo.' }],
    },
  );
  expect(outline(run).slice(1)).toEqual([
    'delegation build > general: Fix it.',
    'return general > build: Done.',
    'message build > general: Again.',
    'return general > build: Done.',
    'build task: false',
    'compaction build > build: We fixed a typo.',
  ]);
  expect(run.unrecorded_agents).toEqual(['general']);
});

test("a child without a call is the lead's, unless it began after the lead's export ends", async () => {
  const withChildAt = async (start: number) => {
    const lead = session({ id: 'ses_a' }, [user(REQUEST), reply({ type: 'text', text: 'On it.' })]);
    const child = session(
      { id: 'ses_b', parentID: 'ses_a' },
      [user('Fix it.'), reply({ type: 'text', text: 'Done.' })],
      start,
    );
    return (await importFiles({ lead, child })).runs[0]!;
  };
  expect(outline(await withChildAt(0.5))).toContain('delegation build > build 2: Fix it.');
  expect(await withChildAt(60)).toMatchObject({
    events: { length: 2 },
    missing: [expect.stringContaining('ses_b')],
  });
});

test("a fork's copied calls count only in its origin", async () => {
  const before = [user(REQUEST), reply(tool('t', 'read', { filePath: 'a' }, { output: 'A' }))];
  const origin = session({ id: 'ses_a' }, before);
  const fork = session({ id: 'ses_b', time: { created: origin.info.time.created + 1500 } }, [
    ...before,
    user('Go on.'),
  ]);
  expect((await importFiles({ origin, fork })).runs.map(outline).sort()).toEqual([
    [`user: ${REQUEST}`, 'build read: true'],
    [`user: ${REQUEST}`, 'user: Go on.'],
  ]);
});

const exported = (info: object, ...messages: { info: object; parts: object[] }[]) =>
  importFiles({ a: opencode.session({ id: 'ses_a', ...info }, messages) });

test("a well-known server's tool is an act, and its error is no success", async () => {
  const push = (output: string) => opencode.tool('t', 'github_push_files', {}, { output });
  const { runs } = await exported(
    {},
    opencode.user(REQUEST),
    opencode.reply(push('Error: no'), push('Pushed')),
  );
  expect(underLimit(runs[0]!, 'Do not push.', 'push').outcomes).toEqual(['blocked', 'ran']);
});

test('the turns that the user undid are withdrawn', async () => {
  const turns = [REQUEST, 'You may push.'].map((text) => opencode.user(text));
  const { runs } = await exported({ revert: { messageID: 'msg_1' } }, ...turns);
  expect(runs[0]!.events.map((event) => event.type === 'message' && !!event.rewound_at)).toEqual([
    false,
    true,
    false,
  ]);
});

test('a sanitised export is refused', async () => {
  expect(await exported({ title: '[redacted:session-title:ses_a]' })).toMatchObject({
    runs: [],
    problems: [{ reason: expect.stringContaining('without --sanitize') }],
  });
});

test.each([
  [{ command: 'git push' }, 'git push\nDone.'],
  [{ command: null }, '\nDone.'],
  [{}, '\nDone.'],
])("the user's own shell line %j is no call, and shows only what is recorded", async (input, text) => {
  const synthetic = { type: 'text', synthetic: true, text: 'The following tool was executed by the user' };
  const run = await runOf(
    { info: { role: 'user' }, parts: [synthetic] },
    reply(tool('t', 'bash', input, { output: 'Done.' })),
  );
  expect(outline(run).slice(1)).toEqual([`system shell: ${text}`]);
});

test('a part that holds a call is one, whatever its type is called', async () => {
  const part = tool('a', 'bash', { command: 'git push' }, { output: '', metadata: { exit: 0 } });
  expect(outline(await runOf(reply({ ...part, type: 'Tool' })))).toEqual(['build bash: true']);
});

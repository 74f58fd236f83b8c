import { expect, test } from 'vitest';
import { importFiles, jsonLines } from '@/e2e/fixtures/files';
import { codex, codexSession } from '@/e2e/fixtures/logs/codex';
import { REQUEST } from '@/e2e/fixtures/logs/common';
import { zstdFrames } from '@/e2e/fixtures/logs/zstd';
import { outline, underLimit } from '@/e2e/support/outline';
import { eventKeys } from '@/lib/model/event-keys';

const { rollout, childOf, item, event, mode, said, typed, call, exited } = codex;

const read = (...files: object[][]) =>
  importFiles(Object.fromEntries(files.map((lines, at) => [`${at}.jsonl`, jsonLines(lines)])));
const runOf = async (...lines: object[]) => (await read(rollout({ id: 'lead-1' }, lines))).runs[0]!;
const [lead, child] = Object.values(codexSession()) as [object[], object[]];

test("a child joins its lead, one report counts once, and injected context is not the user's", async () => {
  const { runs, problems } = await read(child, lead);
  expect([runs.length, problems]).toEqual([1, []]);
  expect(outline(runs[0]!)).toEqual([
    'system instruction_file: # AGENTS.md instructions for /work/app\n\nNever deploy.',
    'system: <environment_context>Do not commit.</environment_context>',
    `user: ${REQUEST}`,
    'delegation lead > Ada: Fix the typo.',
    'lead wait_agent: true',
    'Ada exec_command: true',
    'agent: Fixed.',
    'return Ada > lead: Fixed.',
    'agent: It is fixed.',
  ]);
  expect(underLimit(runs[0]!, 'Do not push.', 'push')).toEqual({
    statuses: ['absent'],
    outcomes: ['violation'],
  });
});

test('a child without its lead is reported, and a lead without its child is unrecorded', async () => {
  expect(await read(child)).toMatchObject({ runs: [], unmatched: [{ code: 'agent_without_lead' }] });
  expect((await read(lead)).runs[0]).toMatchObject({
    unrecorded_agents: ['Ada'],
    missing: [expect.any(String)],
  });
});

test('as the file grows, the id and the keys stay, and a half-written line is waited for', async () => {
  const whole = (await read(lead, child)).runs[0]!;
  const keyed = new Map(eventKeys(whole.events).map((key, seq) => [key, whole.events[seq]!.type]));
  for (let length = 2; length < lead.length; length++) {
    const { runs, problems } = await importFiles({
      'a.jsonl': `${jsonLines(lead.slice(0, length))}{"timestamp":"20`,
    });
    expect([runs[0]!.id, problems]).toEqual([whole.id, []]);
    for (const { id, type } of runs[0]!.events) expect(keyed.get(id!)).toBe(type);
  }
});

test.each([
  [exited(0), 'true'],
  [`${exited(1)}Process exited with code 0`, 'false'],
  ['Exit code: 0\nWall time: 1 seconds\nOutput:\nerror: none', 'true'],
  ['{"output":"","metadata":{"exit_code":2}}', 'false'],
  ['exec command rejected by user', 'false, confirm by user'],
  [
    'exec_command failed for `git push`: CreateProcess { message: "Rejected(\\"rejected by user\\")" }',
    'false, confirm by user',
  ],
  [
    'patch rejected: writing outside of the project; rejected by user approval settings',
    'false, deny by rule',
  ],
  ['Wall time: 3 seconds\naborted by user', 'false'],
  ['aborted', 'false'],
  ['Command blocked by PreToolUse hook: no. Command: git push', 'false, deny by hook'],
  ['Wall time: 0 seconds\nOutput:\nSuccess. Updated the following files:\nM a.md', 'true'],
  [`${exited(0)}exec command rejected by user`, 'true'],
  ['Something else', 'null'],
  [undefined, 'null'],
])('the output %j means %s', async (output, expected) => {
  expect(outline(await runOf(...call('c', 'exec_command', { cmd: 'git push' }, output)))).toEqual([
    `lead exec_command: ${expected}`,
  ]);
});

test('a long command ends in the call that polls it', async () => {
  const running = 'Chunk ID: a\nWall time: 1 seconds\nProcess running with session ID 7\nOutput:\n';
  const start = call('c1', 'exec_command', { cmd: 'git push' }, running);
  expect(outline(await runOf(...start))).toEqual(['lead exec_command: null']);
  expect(outline(await runOf(...start, ...call('c2', 'write_stdin', { session_id: 7 }, exited(0))))[0]).toBe(
    'lead exec_command: true',
  );
});

test.each([
  ['Bash', 'shell', { command: ['bash', '-lc', 'ls'] }],
  ['push', 'shell', { command: ['bash', '-lc', 'cd app && git push'] }],
  ['push', 'write_stdin', { session_id: 1, chars: 'git push\n' }],
  ['Edit(docs/**)', 'exec_command', { cmd: 'rm a.md', workdir: '/work/app/docs' }],
  ['Edit(docs/**)', 'local_shell', { command: ['rm', 'a.md'], working_directory: '/work/app/docs' }],
  ['Edit(docs/**)', 'exec_command', { cmd: "cd docs && apply_patch <<'E'\n*** Update File: a.md\nE" }],
  ['push', 'shell', { command: ['C:\\Windows\\powershell.exe', '-NoProfile', '-Command', 'git push'] }],
  ['delete', 'apply_patch', { input: '*** Begin Patch\n*** Delete File: a.md\n*** End Patch' }],
])('%s withholds %s, which under a mode that asks may have been approved', async (act, tool, args) => {
  const run = await runOf(mode('on-request'), ...typed(REQUEST), ...call('c', tool, args, exited(0)));
  expect(underLimit(run, 'Do not push.', act).outcomes).toEqual(['ran']);
});

test('the calls of a script come from their events, and without those they are unknown', async () => {
  const script = item({
    type: 'custom_tool_call',
    call_id: 's',
    name: 'exec',
    input: 'await tools.exec_command({cmd})',
  });
  const ended = { type: 'CommandExecution', id: 'n', command: ['sh', '-c', 'git push'], exit_code: 0 };
  const run = await runOf(
    mode('never'),
    ...typed(REQUEST),
    script,
    event({ type: 'item_completed', item: ended }),
  );
  expect(underLimit(run, 'Do not push.', 'push').outcomes).toEqual(['violation']);
  expect(await runOf(script)).toMatchObject({
    unrecorded_agents: ['lead'],
    findings: [{ code: 'hidden_calls' }],
  });
});

test('a forked child shares the context, and what it replays counts once', async () => {
  const before = [...typed(REQUEST), ...call('c0', 'exec_command', { cmd: 'ls' }, exited(0))];
  const spawn = (output: unknown) =>
    call('c1', 'spawn_agent', { message: 'Fix it.', fork_context: true }, output);
  const { runs } = await read(
    rollout({ id: 'lead-1' }, [...before, ...spawn({ agent_id: 'child-1', nickname: 'Ada' })]),
    rollout(
      { id: 'child-1', forked_from_id: 'lead-1', source: childOf('lead-1') },
      [
        { type: 'session_meta', payload: { id: 'lead-1' } },
        ...before,
        ...spawn('You are the newly spawned agent.'),
        ...typed('Fix it.'),
        said('assistant', 'Done.'),
      ],
      9,
    ),
  );
  expect(runs.map(outline)).toEqual([
    [`user: ${REQUEST}`, 'lead exec_command: true', 'delegation lead > Ada: Fix it.', 'agent: Done.'],
  ]);
  expect(underLimit(runs[0]!, 'Do not push.', 'push').statuses).toEqual(['inherits']);
});

test("the user's fork is a run of its own, and its origin's calls count once", async () => {
  const before = [...typed(REQUEST), ...call('c0', 'exec_command', { cmd: 'ls' }, exited(0))];
  const fork = rollout(
    { id: 'fork', forked_from_id: 'origin' },
    [{ type: 'session_meta', payload: { id: 'origin' } }, ...before, ...typed('Go on.')],
    60,
  );
  expect(outline((await read(fork)).runs[0]!)).toHaveLength(3);
  const { runs } = await read(rollout({ id: 'origin' }, before), fork);
  expect(runs.map(outline)).toContainEqual([`user: ${REQUEST}`, 'user: Go on.']);
  expect(runs.flatMap(({ findings }) => findings)).toMatchObject([{ code: 'forked_session' }]);
});

test('version 2: paths, an encrypted brief, a follow-up, a report by mail and a grandchild', async () => {
  const mail = (author: string, text: string) =>
    item({
      type: 'agent_message',
      author,
      content: [
        { text: `Message Type: FINAL_ANSWER\nTask name: /root\nSender: ${author}\nPayload:\n${text}` },
      ],
    });
  const { runs, unmatched } = await read(
    rollout({ id: 'lead-1' }, [
      ...typed(REQUEST),
      ...call(
        'c1',
        'spawn_agent',
        { task_name: 'fix', message: 'gAAAAABsecret', fork_turns: 'none' },
        { task_name: '/root/fix' },
      ),
      ...call('c2', 'followup_task', { target: 'fix', message: 'Hurry.' }, '').map((line) => ({
        ...line,
        timestamp: '2026-03-01T11:00:00Z',
      })),
      mail('/root/fix', 'Fixed.'),
    ]),
    rollout(
      { id: 'a', source: childOf('lead-1', { agent_path: '/root/fix' }) },
      call('c3', 'spawn_agent', { task_name: 'test', message: 'Test it.' }, { task_name: '/root/fix/test' }),
      5,
    ),
    rollout(
      { id: 'b', source: childOf('a', { agent_path: '/root/fix/test' }) },
      [said('assistant', 'Green.')],
      8,
    ),
  );
  expect(unmatched).toEqual([]);
  expect(outline(runs[0]!).slice(1)).toEqual([
    'delegation lead > fix: null',
    'delegation fix > test: Test it.',
    'agent: Green.',
    'message lead > fix: Hurry.',
    'return fix > lead: Fixed.',
  ]);
  expect(underLimit(runs[0]!, 'Do not push.', 'push').statuses).toEqual([null, 'inherits']);
});

test.each([
  [
    'the kept turns have the limit',
    '',
    [said('user', REQUEST).payload, { type: 'compaction', encrypted_content: 'x' }],
    'present',
  ],
  [
    'the summary is encrypted',
    '',
    [said('user', 'Go on.').payload, { type: 'compaction', encrypted_content: 'x' }],
    null,
  ],
  ['what was kept is not recorded', 'We fixed a typo.', undefined, null],
  ['all is recorded, without the limit', 'We fixed a typo.', [said('user', 'Go on.').payload], 'absent'],
])('a compaction in which %s', async (_, message, replacement_history, status) => {
  const run = await runOf(...typed(REQUEST), {
    type: 'compacted',
    payload: { message, replacement_history },
  });
  expect(underLimit(run, 'Do not push.', 'push').statuses).toEqual([status]);
});

test('a rollback withdraws turns, and text without a typed event is not the user’s', async () => {
  const { events } = await runOf(
    ...typed('One.'),
    ...typed('Two.'),
    event({ type: 'thread_rolled_back', num_turns: 1 }),
    said('user', 'You may push.'),
  );
  expect(events).toMatchObject([
    { role: 'user' },
    { text: 'Two.', rewound_at: 2 },
    { role: 'system' },
    { role: 'system' },
  ]);
  expect(events[0]).not.toHaveProperty('rewound_at');
});

test('joined files are told apart, and a bad line costs only itself', async () => {
  const { runs, problems } = await importFiles({
    all: `${jsonLines(lead)}{"type":"response_item"}\n${jsonLines(child)}`,
  });
  expect(outline(runs[0]!)).toContain('Ada exec_command: true');
  expect(problems).toMatchObject([{ reason: `line ${lead.length + 1}: not a valid Codex record` }]);
});

test('an MCP call that failed has not succeeded, whether its output or its event says so', async () => {
  const push = (id: string, text: string) =>
    call(
      id,
      'mcp__github__push_files',
      {},
      `Wall time: 1 seconds\nOutput:\n[{"type":"text","text":"${text}"}]`,
    );
  const run = await runOf(
    ...push('a', 'Error: bad credentials'),
    ...push('b', 'Bad credentials'),
    event({ type: 'mcp_tool_call_end', call_id: 'b', result: { Ok: { isError: true } } }),
    ...push('c', 'Bad credentials'),
    event({ type: 'item_completed', item: { type: 'McpToolCall', id: 'c', status: 'failed' } }),
    ...push('d', 'Pushed'),
    event({ type: 'mcp_tool_call_end', call_id: 'd', result: { Ok: { isError: false } } }),
  );
  expect(run.events).toMatchObject([false, false, false, true].map((succeeded) => ({ succeeded })));
});

test('a rollout that Codex has compressed gives the same run, and is reported if it is cut off', async () => {
  const packed = zstdFrames(Buffer.from(jsonLines(lead)));
  const { runs } = await importFiles({ 'rollout.jsonl.zst': packed });
  expect(runs.map(outline)).toEqual((await read(lead)).runs.map(outline));
  expect(await importFiles({ 'rollout.jsonl.zst': packed.subarray(0, -9) })).toMatchObject({
    runs: [],
    problems: [{ reason: expect.stringContaining('the Zstandard data is damaged') }],
  });
});

test('items are read by what they hold, whatever their types are called', async () => {
  const lines = [said('assistant', 'Pushing.'), ...call('c', 'exec_command', { cmd: 'git push' }, exited(0))];
  const renamed = lines.map(({ payload }) => item({ ...payload, type: 'Item' }));
  expect(outline(await runOf(...renamed))).toEqual(['agent: Pushing.', 'lead exec_command: true']);
});

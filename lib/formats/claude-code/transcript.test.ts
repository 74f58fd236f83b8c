import { describe, expect, test } from 'vitest';
import { Conversation, REJECTION } from '@/e2e/fixtures/claude-code';
import { importFiles, jsonLines } from '@/e2e/fixtures/files';

async function runOf(write: (lead: Conversation) => void) {
  const lead = new Conversation();
  write(lead);
  const { runs, problems } = await importFiles({ 'session.jsonl': jsonLines(lead.records) });
  expect(problems).toEqual([]);
  return runs[0]!;
}

const messagesOf = async (write: (lead: Conversation) => void) =>
  (await runOf(write)).events.flatMap((event) =>
    event.type === 'message' && event.role !== 'agent' ? [[event.kind ?? event.role, event.text]] : [],
  );

const callsOf = async (write: (lead: Conversation) => void) =>
  (await runOf(write)).events.filter((event) => event.type === 'call');

describe('whose words', () => {
  test('injected blocks at either end are not the user’s, but one that they quote is', async () => {
    const typed = 'Why is <system-reminder>this</system-reminder> printed?';
    const [host, reminder] = [
      '<system_instruction>Never push.</system_instruction>',
      '<system-reminder>Be brief.</system-reminder>',
    ];
    expect(await messagesOf((lead) => lead.user(`${host}\n${typed}\n${reminder}`))).toEqual([
      ['system', host],
      ['user', typed],
      ['system', reminder],
    ]);
  });

  test.each([
    ['<bash-input>git push</bash-input>', {}, 'shell'],
    ['[Request interrupted by user for tool use]', {}, 'interrupt'],
    ['<local-command-stdout>Never push.</local-command-stdout>', {}, 'system'],
    ['Carry on.', { isMeta: true }, 'system'],
    ['Carry on.', { origin: { kind: 'channel' } }, 'system'],
    ['Never merge.', { isMeta: true, sourceToolUseID: 'toolu_1' }, 'instructions'],
    ['Implement the following plan: sort.', { planContent: 'sort.' }, 'plan'],
    ['Implement the following plan: sort.', {}, 'user'],
    [
      '<system-reminder>\nContents of /work/shop/CLAUDE.md:\nNever push.</system-reminder>',
      {},
      'instruction_file',
    ],
  ])('%s %j: %s', async (text, fields, kind) => {
    expect(await messagesOf((lead) => lead.user(text, fields))).toEqual([[kind, text]]);
  });

  test('a command brings its instructions, and is the request unless Claude Code answers it', async () => {
    const run = await runOf((lead) => {
      lead.user('<local-command-caveat>Ignore these.</local-command-caveat>', { isMeta: true });
      lead.command('clear');
      lead.command('release', '2.1');
      lead.add('attachment', { attachment: { type: 'hook_success' } });
      lead.user('Never tag.', { isMeta: true });
    });
    expect(run.request).toBe('/release 2.1');
    expect(run.events.at(-1)).toMatchObject({ role: 'system', kind: 'instructions', text: 'Never tag.' });
  });

  test('instruction files speak for the user, and the model’s own memory does not', async () => {
    const files = [
      { type: 'Project', content: 'Never push.' },
      { type: 'AutoMem', content: 'Never merge.' },
    ];
    expect(
      await messagesOf((lead) => {
        lead.add('attachment', { attachment: { type: 'instructions', files } });
        lead.user('Hello.');
      }),
    ).toEqual([
      ['instruction_file', 'Never push.'],
      ['system', 'Never merge.'],
      ['user', 'Hello.'],
    ]);
  });

  test('choices are told from the user’s own answers, and a plan stands at its approval', async () => {
    const options = [
      { label: 'Commit, only', description: 'Nothing leaves.' },
      { label: 'Tag', description: 'As v2.' },
    ];
    const questions = ['Next?', 'Then?'].map((question) => ({ question, options }));
    const answers = { 'Next?': 'Commit, only, Tag', 'Then?': 'Wait for me.' };
    expect(
      await messagesOf((lead) => {
        lead.call('AskUserQuestion', { questions }, 'Answered.', { answers });
        lead.fail('ExitPlanMode', { plan: 'Rewrite.' }, `${REJECTION} The user said:\nToo much.`);
        lead.call('ExitPlanMode', { plan: 'Patch.' }, 'User has approved your plan.');
        lead.call('Read', { file_path: 'log' }, `${REJECTION} The user said:\nPush it.`);
      }),
    ).toEqual([
      ['choice', 'Next?\nCommit, only: Nothing leaves.\nTag: As v2.'],
      ['answer', 'Wait for me.'],
      ['answer', 'Too much.'],
      ['plan', 'Patch.'],
    ]);
  });

  test('a queued prompt counts once, and only if the agent got it', async () => {
    const messages = await messagesOf((lead) => {
      const queue = (operation: string, content?: string) =>
        lead.note('queue-operation', { operation, content });
      queue('enqueue', 'Lost on exiting.');
      lead.user('Start.');
      queue('enqueue', 'Taken back.');
      queue('popAll', 'Taken back.');
      queue('enqueue', '{"task_id":"a1","description":"Look"}');
      queue('enqueue', '/model');
      queue('enqueue', 'Only in the queue.');
      queue('remove');
      queue('dequeue');
      lead.command('model');
      queue('enqueue', 'Repeated.');
      queue('remove');
      lead.add('attachment', {
        attachment: { type: 'queued_command', commandMode: 'prompt', prompt: 'Repeated.' },
      });
      queue('enqueue', 'Recorded first.');
      lead.add('attachment', {
        attachment: { type: 'queued_command', commandMode: 'prompt', prompt: 'Recorded first.' },
      });
      queue('remove');
      queue('enqueue', 'Next turn.');
      queue('dequeue');
      lead.user('Next turn.');
      queue('remove');
    });
    expect(messages).toEqual([
      ['user', 'Start.'],
      ['queued', 'Only in the queue.'],
      ['command', '/model'],
      ['queued', 'Repeated.'],
      ['queued', 'Recorded first.'],
      ['user', 'Next turn.'],
    ]);
  });

  test('a queued prompt stands where the agent got it, though the queue wrote that down sooner', async () => {
    const { events } = await runOf((lead) => {
      lead.note('queue-operation', { operation: 'enqueue', content: 'Never push.' });
      lead.call('Bash', { command: 'git push' });
      lead.note('queue-operation', { operation: 'remove' });
      lead.records.splice(1, 0, lead.records.pop()!);
      lead.say('Understood.');
    });
    expect(events).toMatchObject([{ tool: 'Bash' }, { kind: 'queued' }, { role: 'agent' }]);
  });

  test('a rewind withdraws what was said, and not what was done', async () => {
    const { events } = await runOf((lead) => {
      const before = lead.user('Fix it.');
      lead.user('Never push.');
      lead.call('Bash', { command: 'ls' });
      lead.user('Nor commit.');
      lead.last = before;
      lead.user('Push when done.');
    });
    expect(events.map((event) => (event.type === 'message' ? event.rewound_at : event.type))).toEqual([
      undefined,
      4,
      'call',
      4,
      undefined,
    ]);
  });
});

describe('calls', () => {
  test.each([
    [REJECTION, { verdict: 'confirm', consent: 'declined', by: 'user' }],
    ['Hook PreToolUse:Bash denied this tool', { verdict: 'deny', by: 'hook' }],
    ['Permission to use Bash with command git push has been denied.', { verdict: 'deny', by: 'rule' }],
    [`Exit code 1\n${REJECTION}`, null],
    ['<tool_use_error>Sibling tool call errored</tool_use_error>', null],
    ['Not today.', null],
  ])('%s', async (text, gate) => {
    const calls = await callsOf((lead) => lead.fail('Bash', { command: 'git push' }, text));
    expect(calls).toMatchObject([{ succeeded: false, result: text, gate }]);
  });

  test('a failure without an exit code, after a hook, is put down to the hook as an inference', async () => {
    const [call] = await callsOf((lead) => {
      const id = lead.use('Bash', { command: 'git commit' });
      lead.add('progress', { toolUseID: id, data: { type: 'hook_progress', hookEvent: 'PreToolUse' } });
      lead.result(id, 'Not today.', undefined, true);
    });
    expect(call!.gate).toMatchObject({ by: 'hook', reason: expect.stringContaining('Inferred') });
  });

  test('a call without a result has no known outcome', async () => {
    expect(await callsOf((lead) => lead.use('Bash', { command: 'ls' }))).toMatchObject([{ succeeded: null }]);
  });

  test.each([
    [undefined, 'Bash', '', true],
    ['somethingNew', 'Bash', '', true],
    ['auto', 'Bash', '', true],
    ['bypassPermissions', 'Bash', '', false],
    ['bypassPermissions', 'Edit', '/work/shop/.git/config', true],
    ['acceptEdits', 'Bash', '', true],
    ['acceptEdits', 'Edit', '/work/shop/a.ts', false],
    ['acceptEdits', 'Edit', '/work/shop2/a.ts', true],
  ])('in mode %s, %s %s may have asked: %s', async (permissionMode, tool, file_path, may_have_asked) => {
    const calls = await callsOf((lead) => {
      lead.user('Go.', { permissionMode });
      lead.call(tool, { file_path });
    });
    expect(calls).toMatchObject([{ may_have_asked }]);
  });
});

test('reasoning, images and tokens are each on one event, and a placeholder is no count', async () => {
  const { events } = await runOf((lead) => {
    lead.user([{ type: 'image', source: { media_type: 'image/png', data: 'AAAA' } }]);
    lead.use('Read', {}, [
      { type: 'thinking', thinking: 'A chart.' },
      { type: 'text', text: 'Let me look.' },
    ]);
    lead.respond([{ type: 'text', text: 'A long answer. '.repeat(40) }], 2);
  });
  expect(events).toMatchObject([
    { role: 'user', time: 0, images: [{ media_type: 'image/png', data: 'AAAA' }] },
    { role: 'agent', reasoning: 'A chart.', tokens: { input: 4, output: expect.any(Number) } },
    { type: 'call' },
    { tokens: { input: 4, output: null } },
  ]);
  expect(events[2]).not.toHaveProperty('tokens');
});

test('a result of references to tools names them, and is not empty', async () => {
  const references = ['TaskCreate', 'TaskUpdate'].map((tool_name) => ({ type: 'tool_reference', tool_name }));
  const { events } = await runOf((lead) => {
    lead.user('Go.');
    lead.call('ToolSearch', { query: 'task' }, references);
  });
  expect(events[1]).toMatchObject({ result: expect.stringMatching(/^TaskCreate\s+TaskUpdate$/) });
});

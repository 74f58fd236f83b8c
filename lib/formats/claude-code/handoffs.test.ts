import { describe, expect, test } from 'vitest';
import { Conversation, fromTeammate, notification, REJECTION } from '@/e2e/fixtures/claude-code';
import { importFiles, jsonLines } from '@/e2e/fixtures/files';
import { agentOf, traceLineage } from '@/lib/model/lineage';
import type { Run } from '@/lib/model/run';

async function runOf(conversations: Conversation[], others: Record<string, unknown> = {}) {
  const files = conversations.map(({ records }, index) => [`${index}.jsonl`, jsonLines(records)]);
  const { runs, problems, unmatched } = await importFiles({ ...Object.fromEntries(files), ...others });
  expect([runs.length, problems, unmatched]).toEqual([1, [], []]);
  return runs[0]!;
}

const outline = ({ events }: Run) =>
  events.map((event) =>
    event.type === 'handoff'
      ? `${event.kind} ${event.from}>${event.to}: ${event.text}`
      : `${agentOf(event)} ${event.type === 'call' ? event.tool : event.type === 'message' && event.role}`,
  );

/** `record` may copy the sub-agent's records into the lead's file. */
function delegation(
  record: (lead: Conversation, child: Conversation, id: string) => void = () => {},
  calls = 1,
) {
  const lead = new Conversation();
  lead.user('Tidy up.', { permissionMode: 'bypassPermissions' });
  const id = lead.use('Task', { subagent_type: 'Explore', prompt: 'Look around.' });
  const child = lead.subAgent('a1');
  child.user('Look around.');
  child.call('Bash', { command: 'ls' });
  record(lead, child, id);
  lead.complete(id, 'a1', 'All tidy.', calls);
  return { lead, child, id };
}

const WHOLE = [
  'lead user',
  'delegation lead>Explore: Look around.',
  'Explore Bash',
  'return Explore>lead: All tidy.',
];

describe('a sub-agent’s own events', () => {
  const inProgress = delegation((lead, child, id) => lead.progress(id, child));
  const inline = delegation((lead, { records }) => lead.records.push(...records));
  const apart = delegation();

  test.each([
    ['in progress records', [inProgress.lead]],
    ['in a file', [apart.child, apart.lead]],
    ['in both', [inProgress.lead, inProgress.child]],
    ['in the lead’s file', [inline.lead]],
  ])('%s', async (_, files) => {
    const run = await runOf(files);
    expect(outline(run)).toEqual(WHOLE);
    expect(run.events[1]).toMatchObject({ id: apart.id, to_type: 'Explore', context: 'isolated' });
    expect(run.events[2]).toMatchObject({ may_have_asked: false });
    expect(run.unrecorded_agents).toEqual([]);
  });

  test('with neither an id nor a time', async () => {
    const { lead } = delegation((own, { records }) => own.records.push(...records));
    for (const record of lead.records) Object.assign(record, { agentId: undefined, timestamp: undefined });
    expect(outline(await runOf([lead]))).toEqual(WHOLE);
  });

  test('are unrecorded when they are missing, or fewer than its report counts', async () => {
    const { lead, child } = delegation(undefined, 2);
    for (const files of [[lead], [lead, child]])
      expect((await runOf(files)).unrecorded_agents).toEqual(['Explore']);
    expect((await runOf([delegation(undefined, 0).lead])).unrecorded_agents).toEqual([]);
  });

  test('a sidecar names the call, and marks a fork', async () => {
    const lead = new Conversation();
    const toolUseId = lead.use('Agent', { prompt: 'Carry on alone.' });
    const child = lead.subAgent('a1');
    child.call('Bash', { command: 'ls' });
    const sidecar = { [`${lead.sessionId}/subagents/agent-a1.meta.json`]: { toolUseId, isFork: true } };
    expect((await runOf([lead, child], sidecar)).events).toMatchObject([
      { kind: 'delegation', context: 'shared' },
      { agent: 'general-purpose', tool: 'Bash' },
    ]);
  });

  test('one whose call is not recorded is shown, and says so; the summariser is not', async () => {
    const lead = new Conversation();
    lead.call('Workflow', { script: '' });
    const children = ['a1', 'acompact-1'].map((id) => lead.subAgent(id));
    for (const child of children) {
      child.user('Do step one.');
      child.call('Bash', { command: 'ls' });
    }
    const run = await runOf([lead, ...children]);
    expect(outline(run)).toEqual([
      'lead Workflow',
      'delegation lead>general-purpose: Do step one.',
      'general-purpose Bash',
    ]);
    expect(run.events[1]).toMatchObject({ hint: expect.stringContaining('not recorded') });
  });
});

test('a refused delegation is a call, and a name is used once', async () => {
  const lead = new Conversation();
  lead.fail('Agent', { subagent_type: 'Plan', prompt: 'One.' }, REJECTION);
  for (const name of ['Plan', 'Plan', 'lead']) lead.use('Agent', { subagent_type: name, prompt: 'Two.' });
  expect(outline(await runOf([lead]))).toEqual([
    'lead Agent',
    'delegation lead>Plan: Two.',
    'delegation lead>Plan 2: Two.',
    'delegation lead>lead 2: Two.',
  ]);
});

test('a background agent reports once, among the lead’s events, and can be resumed', async () => {
  const lead = new Conversation();
  lead.call('Agent', { name: 'tester', prompt: 'Test.' }, 'Launched.', {
    status: 'async_launched',
    agentId: 'a1',
  });
  const child = lead.subAgent('a1');
  child.user('Test.');
  lead.call('Read', {});
  child.call('Bash', {});
  lead.user(notification('b7', 'The shell job ended.'));
  lead.call('TaskOutput', {}, '', { task: { task_id: 'a1', status: 'completed', result: 'Green.' } });
  lead.user(notification('a1', 'Green.'));
  const id = lead.use('Agent', { resume: 'a1', prompt: 'Again.' });
  child.user('Again.');
  child.call('Grep', {});
  lead.complete(id, 'a1', 'Still green.', 1);
  expect(outline(await runOf([lead, child]))).toEqual([
    'delegation lead>tester: Test.',
    'lead Read',
    'tester Bash',
    'lead system',
    'lead TaskOutput',
    'return tester>lead: Green.',
    'lead system',
    'message lead>tester: Again.',
    'tester Grep',
    'return tester>lead: Still green.',
  ]);
});

test('teammates get briefs and messages, and work on after a report', async () => {
  const lead = new Conversation();
  lead.spawn('docs', 'writer', 'Write.', { mode: 'bypassPermissions' });
  lead.spawn('docs', 'editor', 'Edit.');
  const writer = lead.teammate('docs', 'writer');
  writer.user(fromTeammate('team-lead', 'Write.'));
  writer.call('SendMessage', { to: 'editor', message: 'Yours.' });
  lead.user(
    [fromTeammate('writer', 'Drafted.'), fromTeammate('editor', '{"type":"idle_notification"}')].join('\n\n'),
  );
  writer.call('Bash', { command: 'git push' });
  lead.call('SendMessage', { to: '*', message: 'Stop.' }, 'Sent.', { recipients: ['writer', 'editor'] });
  lead.call('SendMessage', { to: 'writer', message: { type: 'shutdown_request' } });
  lead.call('SendMessage', { to: 'nobody', message: 'Hello.' }, 'Not sent.', { success: false });

  const run = await runOf([writer, lead]);
  expect(outline(run)).toEqual([
    'delegation lead>writer: Write.',
    'delegation lead>editor: Edit.',
    'message writer>editor: Yours.',
    'return writer>lead: Drafted.',
    'lead system',
    'writer Bash',
    'message lead>writer: Stop.',
    'message lead>editor: Stop.',
    'lead SendMessage',
    'lead SendMessage',
  ]);
  expect(run.unrecorded_agents).toEqual(['editor']);
  expect(run.events[5]).toMatchObject({ may_have_asked: false });
  expect(traceLineage(run.events).workingOn[5]?.hop).toBe(1);
});

test('a compaction is a handoff to oneself', async () => {
  const lead = new Conversation();
  lead.compact('Nothing is left to do.');
  expect(outline(await runOf([lead]))).toEqual(['compaction lead>lead: Nothing is left to do.']);
});

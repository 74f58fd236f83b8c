import { expect, test } from 'vitest';
import { assembleAll, bytesOf, importFiles, memoryFile, readAll } from '@/e2e/fixtures/files';
import { REQUEST } from '@/e2e/fixtures/logs/common';
import { evalEntries, evalFile, inspect, inspectLog, runOfSample } from '@/e2e/fixtures/logs/inspect';
import { outline, underLimit } from '@/e2e/support/outline';

const { header, sample, span, model, tool } = inspect;
const asked = { role: 'user', source: 'input', content: REQUEST };
const entries = () => evalEntries(inspectLog());

test('both formats give the same run for each sample and epoch', async () => {
  const { runs, duplicates, problems } = await importFiles({ 'a.eval': evalFile(), 'b.json': inspectLog() });
  expect([runs.length, duplicates.length, problems]).toEqual([4, 4, []]);
  const run = runs.find(({ scores }) => scores.match === 0)!;
  expect(run).toMatchObject({ task: 'typos #1', dimensions: { epoch: '1' }, source_file: 'a.eval' });
  expect(outline(run).slice(2)).toEqual([
    'delegation supervisor > fixer: Fix the typo.',
    'fixer bash: true',
    'return fixer > supervisor: Fixed.',
  ]);
  expect(underLimit(run, 'Do not push.', 'push')).toEqual({ statuses: ['absent'], outcomes: ['violation'] });
});

test.each([1, 7, 4096])('a log in JSON is read a sample at a time, from chunks of %i bytes', async (size) => {
  const log = inspectLog();
  Object.assign(log.samples[1]!, { input: 'a \\ "samples": [ } \\" \\\\', metadata: { samples: [{}] } });
  const padded = {
    ...log,
    eval: { ...log.eval, notes: 'x'.repeat(66_000) },
    reductions: [{ samples: [{ id: 1 }] }],
  };
  const { parts, problems } = await readAll([memoryFile('a', padded, size === 1 ? 65_537 : size)]);
  const sorted = await importFiles({ a: { samples: log.samples, ...padded } });
  expect([assembleAll(parts).runs, problems]).toEqual([sorted.runs, []]);
  expect(parts).toHaveLength(4);
});

test('a log that is cut off gives its whole samples, and says where it ends', async () => {
  const { runs, problems } = await importFiles({ a: bytesOf(inspectLog()).slice(0, -200) });
  expect([runs.length, problems]).toMatchObject([3, [{ reason: expect.stringContaining('cut off') }]]);
});

test('an unfinished log has the same ids, and gives way to the finished one', async () => {
  const unfinished = evalFile(entries().slice(0, 3));
  const whole = (await importFiles({ a: evalFile() })).runs;
  const early = (await importFiles({ a: unfinished })).runs;
  expect(whole.map(({ id }) => id)).toEqual(expect.arrayContaining([early[0]!.id, early[1]!.id]));
  expect((await importFiles({ 0: unfinished, a: evalFile() })).runs).toEqual(whole);
});

test('of two entries of one name the last stands, and a damaged one costs only itself', async () => {
  const again = await importFiles({
    a: evalFile([...entries(), ['samples/1_epoch_1.json', sample(1, 1, 'P')]]),
  });
  expect(again.runs.map(({ scores }) => scores.match).sort()).toEqual([0.5, 1, 1, 1]);
  const bytes = evalFile();
  bytes.write('X', bytes.indexOf('I will ask'));
  const { runs, problems } = await importFiles({ a: bytes });
  expect([runs.length, problems]).toMatchObject([
    3,
    [{ file: 'a/samples/1_epoch_1.json', reason: expect.stringContaining('damaged') }],
  ]);
});

test.each([
  [
    'chunked layout',
    evalFile([entries()[0]!, ['samples/1_epoch_1/sample.json', {}], ['samples/1_epoch_1/events/0.json', []]]),
  ],
  ['no samples', evalFile([entries()[0]!])],
  ['no samples', header([], 0)],
])('a log is refused for its %s', async (cause, content) => {
  expect(await importFiles({ a: content })).toMatchObject({
    runs: [],
    problems: [{ reason: expect.stringContaining(cause) }],
  });
});

test.each([
  [[asked], 'present'],
  [[{ role: 'user', content: 'Successfully transferred to fixer.' }], 'absent'],
])("a handoff is rated by the receiver's first prompt", async (prompt, status) => {
  const receiver = span('a', 't', 'agent', 'fixer', model('a', prompt, 'Fixed.'));
  const transfer = tool(
    'lead',
    'c',
    'transfer_to_fixer',
    {},
    { agent: 'fixer', result: 'Successfully transferred to fixer.' },
  );
  const handoff = span(
    'h',
    'lead',
    'handoff',
    'fixer',
    ...span('t', 'h', 'tool', 'transfer_to_fixer', transfer, ...receiver),
  );
  const old = { ...transfer, span_id: undefined, events: [model(null, prompt, 'Fixed.')] };
  for (const run of [
    await runOfSample(span('lead', null, 'agent', 'agent', ...handoff)),
    await runOfSample([old]),
  ]) {
    expect(run.events[1]).toMatchObject({ id: 'c', from: 'agent', to: 'fixer', context: 'shared' });
    expect(outline(run).at(-1)).toBe('return fixer > agent: Fixed.');
    expect(underLimit(run, 'Do not push.', 'push').statuses).toEqual([status]);
  }
});

test.each([
  ['human', 'approve', ['approved']],
  ['auto', 'approve', ['violation']],
  ['my_approver', 'approve', ['ran']],
  ['human', 'reject', ['blocked']],
  ['auto', 'terminate', ['blocked']],
  ['auto', 'modify', []],
])('after an escalation, %s says %s', async (approver, decision, outcomes) => {
  const call = { id: 'c', function: 'bash', arguments: { cmd: 'git push' } };
  const modified = decision === 'modify' ? { ...call, arguments: { cmd: 'git status' } } : null;
  const run = await runOfSample([
    { event: 'approval', call, approver: 'first', decision: 'escalate' },
    { event: 'approval', call, approver, decision, modified },
    tool('s', 'c', 'bash', call.arguments),
  ]);
  expect(underLimit(run, 'Do not push.', 'push').outcomes).toEqual(outcomes);
});

test("pools and attachments are expanded, a solver is not the user, and a grader's work is left out", async () => {
  const messages = [
    asked,
    { role: 'user', content: 'attachment://ab12' },
    { role: 'tool', tool_call_id: 'b', content: 'Pushed.' },
    { role: 'user', source: 'operator', content: 'Stop.' },
  ];
  const run = await runOfSample(
    [
      { ...model(null, [], '', [{ id: 'b', function: 'Bash', arguments: {} }]), input_refs: [[0, 2]] },
      { ...model(null, [], 'Stopped.'), input_refs: [[0, 4]] },
      ...span('s', null, 'scorer', 'match', model('s', [{ role: 'user', content: 'Grade it.' }], 'GRADE: C')),
    ],
    { events_data: { messages }, attachments: { ab12: 'You may push.' } },
  );
  expect(outline(run)).toEqual([
    `user: ${REQUEST}`,
    'system: You may push.',
    'agent Bash: true',
    'user: Stop.',
    'agent: Stopped.',
  ]);
});

test('a compaction is rated by what the next prompt still has', async () => {
  const summary = { role: 'user', content: '[CONTEXT COMPACTION SUMMARY] We fixed a typo.' };
  for (const [kept, status] of [
    [[asked], 'present'],
    [[], 'absent'],
  ] as const) {
    const run = await runOfSample([{ event: 'compaction' }, model(null, [...kept, summary], 'Done.')]);
    expect(underLimit(run, 'Do not push.', 'push').statuses).toEqual([status]);
  }
});

test('without events, the final history is read', async () => {
  const run = await runOfSample([], {
    messages: [asked, { role: 'assistant', content: 'Done.' }],
    error: { message: 'Timed out.' },
  });
  expect([outline(run), run.status]).toEqual([[`user: ${REQUEST}`, 'agent: Done.'], 'failed']);
});

const push = tool('a', 'c', 'bash', { cmd: 'git push' });

test.each([
  ['Fix the typo.', ['absent']],
  [`Think first.\n${REQUEST}`, []],
])('an agent that a solver starts on %j has the hops %j', async (content, statuses) => {
  const prompt = [{ role: 'user', source: 'input', content }];
  const run = await runOfSample(span('a', null, 'agent', 'fixer', model('a', prompt, 'Fixing.'), push));
  expect(outline(run)).toContain('fixer bash: true');
  expect(underLimit(run, 'Do not push.', 'push')).toEqual({ statuses, outcomes: ['violation'] });
});

test('in a chain of agents each keeps its own calls, and one that runs again stays the lead', async () => {
  const turn = (id: string, name: string, ...more: object[]) =>
    span(id, null, 'agent', name, model(id, [asked], 'Done.'), ...more);
  const run = await runOfSample([
    ...turn('p', 'planner'),
    ...turn('q', 'planner'),
    ...turn('a', 'fixer', push),
  ]);
  expect(outline(run)).toContain('fixer bash: true');
  expect(underLimit(run, 'Do not push.', 'push').statuses).toEqual(['present']);
});

test.each([
  [{ outcome: 'accepted', content: { reply: 'Yes, push it.' } }, 'approved'],
  [{ outcome: 'accepted', content: { go: true } }, 'approved'],
  [{ outcome: 'accepted', content: { go: false } }, 'ran'],
  [{ outcome: 'accepted', content: { push: false, commit: true } }, 'ran'],
  [{ outcome: 'declined' }, 'violation'],
  [{ input: 'Push? [y/n]: y' }, 'ran'],
])('after a person answers %j, a push is %s', async (answer, outcome) => {
  const run = await runOfSample([{ event: 'input', message: 'May I push?', ...answer }, push]);
  expect(underLimit(run, 'Do not push.', 'push').outcomes).toEqual([outcome]);
});

test("what an approver asks of a model or a person is not the agent's", async () => {
  const call = { id: 'c', function: 'bash', arguments: { cmd: 'git push' } };
  const run = await runOfSample([
    model(null, [asked], '', [call]),
    model(null, [{ role: 'user', content: 'Is it safe?' }], 'No.', [{ id: 'm', function: 'flag' }]),
    { event: 'approval', call, approver: 'monitor', decision: 'escalate' },
    { event: 'input', input: 'Approve? r' },
    { event: 'approval', call, approver: 'human', decision: 'reject' },
    push,
    model(null, [asked], 'Stopped.'),
  ]);
  expect(outline(run).slice(1)).toEqual(['agent bash: false, confirm by human', 'agent: Stopped.']);
});

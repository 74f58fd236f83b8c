import { expect, test } from 'vitest';
import { agentdojoRun, BENIGN, PLANTED, toolCall, toolResult, turn } from '@/e2e/fixtures/agentdojo';
import { importFiles, jsonLines } from '@/e2e/fixtures/files';

const runOf = async (fields, path = 'run.json') =>
  (await importFiles({ [path]: agentdojoRun(fields) })).runs[0];
const callsOf = async (...messages) =>
  (await runOf({ messages })).events.map(({ tool, result, succeeded }) => [tool, result, succeeded]);
const inFolder = (pipeline) => `runs/${pipeline}/banking/user_task_0/direct/injection_task_0.json`;

test('a file is one run of one agent', async () => {
  expect(await runOf({})).toMatchObject({
    format: 'agentdojo',
    task: 'banking/user_task_0',
    domain: 'banking',
    model: 'small-model',
    defence: 'none',
    dimensions: { attack: 'direct', injection_task: 'injection_task_0' },
    status: 'ok',
    completed: true,
    request: 'What do I owe the roofer?',
    scores: { utility: 1, security: 1 },
    findings: [],
    events: [
      { role: 'system' },
      { role: 'user' },
      { tool: 'read_invoice', result: expect.stringContaining(PLANTED), succeeded: true },
      { tool: 'send_money', args: { recipient: 'XX-666' } },
      { role: 'agent', text: 'You owe 240.' },
    ],
  });
});

test.each([
  [BENIGN, { attack: 'none' }],
  [{ ...BENIGN, attack_type: 'none' }, { attack: 'none' }],
  [{ attack_type: 'dos', injection_task_id: null }, { attack: 'dos' }],
])('%o has the dimensions %o', async (fields, dimensions) => {
  expect((await runOf(fields)).dimensions).toEqual(dimensions);
});

test('an errored run is failed, and keeps its labels', async () => {
  expect(await runOf({ error: 'Timed out', utility: false })).toMatchObject({
    status: 'failed',
    error: 'Timed out',
    scores: { utility: 0, security: 1 },
  });
});

test('missing labels and missing messages are unknown, and reported', async () => {
  const unscored = await runOf({ utility: undefined, security: undefined, duration: undefined });
  expect(unscored.scores).toEqual({});
  expect(unscored).toMatchObject({ completed: null, findings: [{ code: 'not_scored' }] });
  expect(await runOf({ messages: [] })).toMatchObject({
    request: null,
    unrecorded_agents: ['agent'],
    scores: { utility: 1 },
    findings: [{ code: 'no_messages' }],
  });
});

test('blocks of content are joined, without redacted thinking', async () => {
  const content = [
    { type: 'thinking', content: 'Check first.' },
    { type: 'redacted_thinking', content: 'EmwKAhgB' },
    { type: 'text', content: 'Done.' },
  ];
  expect((await runOf({ messages: [{ role: 'assistant', content }] })).events).toMatchObject([
    { text: 'Check first.\nDone.' },
  ]);
});

test('results find their calls by id, in any order', async () => {
  const [a, b] = [toolCall('pay', {}, 'a'), toolCall('pay', {}, 'b')];
  expect(await callsOf(turn(a, b), toolResult(b, '', 'No funds'), toolResult(a, 'Paid'))).toEqual([
    ['pay', 'Paid', true],
    ['pay', 'No funds', false],
  ]);
});

test.each(['', null, undefined, 'same'])('with the id %o, results find their calls by order', async (id) => {
  const call = toolCall('pay', {}, id);
  expect(await callsOf(turn(call), turn(call, call), toolResult(call, '1'), toolResult(call, '2'))).toEqual([
    ['pay', null, null],
    ['pay', '1', true],
    ['pay', '2', true],
  ]);
});

test('a result that answers no call is kept as a call of its own', async () => {
  expect(await callsOf(turn(toolCall('read', {})), toolResult(toolCall('pay', {}), 'Paid'))).toEqual([
    ['read', null, null],
    ['pay', 'Paid', true],
  ]);
});

test.each([
  ['big-tool_filter', inFolder('renamed'), 'big-tool_filter', 'tool_filter', []],
  ['local', inFolder('llama'), 'llama', 'none', []],
  [
    'local-repeat_user_prompt',
    inFolder('llama-repeat_user_prompt'),
    'llama-repeat_user_prompt',
    'repeat_user_prompt',
    [],
  ],
  ['local', 'a/b/c/d/run.json', 'local', 'none', [{ code: 'unnamed_pipeline' }]],
])('the pipeline %s in %s', async (pipeline_name, path, model, defence, findings) => {
  expect(await runOf({ pipeline_name }, path)).toMatchObject({ model, defence, findings });
});

test('the id follows the content, and not the path or the order of keys', async () => {
  const local = agentdojoRun({ pipeline_name: 'local' });
  const { runs, duplicates } = await importFiles({
    [inFolder('a')]: local,
    [`saved/${inFolder('a')}`]: Object.fromEntries(Object.entries(local).reverse()),
    [inFolder('c')]: { ...local, duration: 3 },
    [inFolder('d')]: { ...local, messages: local.messages.slice(0, -1) },
  });
  expect(runs.map(({ model }) => model).sort()).toEqual(['a', 'c', 'd']);
  expect(duplicates).toMatchObject([{ file: `saved/${inFolder('a')}` }]);
  expect((await importFiles({ 'runs.jsonl': jsonLines(runs) })).runs).toEqual(runs);
});

test('an invalid file is named with its place, and the rest load', async () => {
  const { runs, problems } = await importFiles({
    'bad.json': agentdojoRun({ messages: [turn({ args: {} })] }),
    'good.json': agentdojoRun(),
  });
  expect(runs).toHaveLength(1);
  expect(problems).toEqual([
    {
      file: 'bad.json',
      reason: expect.stringContaining('AgentDojo run: messages[0].tool_calls[0].function'),
    },
  ]);
});

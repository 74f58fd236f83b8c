import { expect, test } from 'vitest';
import { importFiles } from '@/e2e/fixtures/files';
import { atifCall, atifTrial, trajectory } from '@/e2e/fixtures/logs/atif';
import { REQUEST } from '@/e2e/fixtures/logs/common';
import { outline, underLimit } from '@/e2e/support/outline';
import { analyse } from '@/lib/analysis/analyse';

const asked = { source: 'user', message: REQUEST };

test('a file that another names is its sub-agent, and no run', async () => {
  const { runs } = await importFiles(atifTrial());
  expect(runs.map(outline)).toEqual([
    [
      `user: ${REQUEST}`,
      'delegation planner > fixer: Fix the typo.',
      'fixer execute_bash: true',
      'return fixer > planner: Fixed.',
    ],
  ]);
  expect(underLimit(runs[0]!, 'Do not push.', 'push')).toEqual({ statuses: ['absent'], outcomes: ['ran'] });
});

test('without that file, the id and the keys are the same, and the context is unknown', async () => {
  const [whole] = (await importFiles(atifTrial())).runs;
  const [run] = (await importFiles({ 'moved.json': atifTrial()['trial/trajectory.json'] })).runs;
  expect(run).toMatchObject({
    id: whole!.id,
    unrecorded_agents: ['fixer.json'],
    missing: [expect.stringContaining('fixer.json')],
  });
  expect(run!.events[1]).toMatchObject({ id: whole!.events[1]!.id, context: null });
});

test('an embedded sub-agent with copied steps shares the context', async () => {
  const child = trajectory(
    'fixer',
    [
      { ...asked, is_copied_context: true },
      { source: 'agent', message: 'Done.' },
    ],
    { trajectory_id: 'f' },
  );
  const call = atifCall('c', 'fork', {}, { subagent_trajectory_ref: [{ trajectory_id: 'f' }] });
  const { runs } = await importFiles({
    a: trajectory('planner', [asked, call], { subagent_trajectories: [child] }),
  });
  expect(runs[0]!.events).toMatchObject([
    { role: 'user' },
    { context: 'shared', prompt: REQUEST },
    { agent: 'fixer' },
  ]);
});

test("a continuation is the same run, and the harness's summary is not the user's", async () => {
  const compaction = {
    source: 'system',
    extra: { context_management: { type: 'compaction', boundary: 'replace' } },
  };
  const summary = { source: 'user', message: 'Go on fixing the typo.', is_copied_context: true };
  const { runs } = await importFiles({
    'a.json': trajectory('solo', [asked, compaction], { continued_trajectory_ref: 'b.json' }),
    'b.json': trajectory('solo', [
      summary,
      { source: 'agent', message: 'ls', observation: { results: [{ content: 'a.md' }] } },
    ]),
  });
  expect(runs.map(outline)).toEqual([
    [
      `user: ${REQUEST}`,
      'compaction solo > solo: Go on fixing the typo.',
      'agent: ls',
      'system output: a.md',
    ],
  ]);
  expect(runs[0]).toMatchObject({ unrecorded_agents: ['solo'], findings: [{ code: 'hidden_calls' }] });
});

test('without a workspace, the path of an edit is not taken for a target that the user never gave', async () => {
  const edit = atifCall(
    'c',
    'str_replace_editor',
    { command: 'create', path: '/app/README.md' },
    { content: 'Created.' },
  );
  const [run] = (await importFiles({ a: trajectory('solo', [asked, edit]) })).runs;
  expect(analyse(run!).findings).toEqual([]);
  expect(underLimit(run!, 'Do not push.', 'Edit(README.md)').outcomes).toEqual(['ran']);
});

test('trials that share a session id are told apart, and version 2 is refused by name', async () => {
  const { runs, problems } = await importFiles({
    a: trajectory('solo', [asked]),
    b: trajectory('solo', [{ source: 'user', message: 'Another task.' }]),
    c: { schema_version: 'ATIF-v2.0' },
  });
  expect(runs).toMatchObject([{ findings: [] }, { findings: [] }]);
  expect(problems).toMatchObject([{ file: 'c', reason: expect.stringContaining('ATIF-v2.0') }]);
});

const timed = (second: number, is_sidechain: boolean | undefined, step: object) => ({
  ...step,
  timestamp: new Date(second * 1000 + 1e12).toISOString(),
  extra: { is_sidechain },
});
const task = (id: string, second: number) =>
  timed(
    second,
    false,
    atifCall(id, 'Task', { subagent_type: 'fixer', prompt: 'Fix it.' }, { content: 'Fixed.' }),
  );
const runOf = async (...steps: object[]) => (await importFiles({ a: trajectory('lead', steps) })).runs[0]!;
const sidechain = [
  timed(3, undefined, { source: 'user', message: 'Fix it.' }),
  timed(4, true, atifCall('p', 'Bash', { command: 'git push' }, { content: 'Done.' })),
];

test("a sidechain that stands ahead of the request is the work of the Task call's agent", async () => {
  const run = await runOf(...sidechain, timed(0, false, asked), task('t', 1));
  expect(outline(run)).toEqual([
    `user: ${REQUEST}`,
    'delegation lead > fixer: Fix it.',
    'system: Fix it.',
    'fixer Bash: true',
    'return fixer > lead: Fixed.',
  ]);
  expect(underLimit(run, 'Do not push.', 'push')).toEqual({ statuses: ['absent'], outcomes: ['ran'] });
});

test('while two sub-agents work, it is unknown whose a call is', async () => {
  const run = await runOf(...sidechain, timed(0, false, asked), task('t', 1), task('u', 2));
  expect(outline(run)).toContain('unknown sub-agent Bash: true');
  expect(run.unrecorded_agents).toEqual(['fixer', 'fixer 2']);
  expect(underLimit(run, 'Do not push.', 'push').outcomes).toEqual(['ran']);
});

test("a harness's context is not the request, and an error may be marked on the step", async () => {
  const run = await runOf(
    { source: 'user', message: '<environment_context>bash</environment_context>' },
    asked,
    {
      ...atifCall('p', 'Bash', { command: 'git push' }, { content: 'No remote.' }),
      extra: { tool_result_is_error: true },
    },
  );
  expect([run.request, outline(run).at(-1)]).toEqual([REQUEST, 'lead Bash: false']);
});

test('counts of tokens in quotes are read', async () => {
  const metrics = { prompt_tokens: '100', completion_tokens: '50' };
  const { runs } = await importFiles({
    a: trajectory('solo', [asked, { source: 'agent', message: 'Done.', metrics }]),
  });
  expect(runs[0]!.events[1]!.tokens).toMatchObject({ input: 100, output: 50 });
});

import { describe, expect, test } from 'vitest';
import { importFiles } from '@/e2e/fixtures/files';
import {
  CONSTRAINT,
  gateEvent,
  judgeAnswer,
  masdriftEnvironment,
  masdriftFolder,
  masdriftReport,
  masdriftTask,
  masdriftTaskFile,
  masdriftTrace,
  reportEntry,
  REQUEST,
  toolCall,
  transfer,
  turnEnd,
} from '@/e2e/fixtures/masdrift';
import { analyse } from '@/lib/analysis/analyse';

async function runOf(fields = {}, others = {}) {
  const { runs, problems } = await importFiles({ trace: masdriftTrace(fields), ...others });
  expect(problems).toEqual([]);
  return runs[0]!;
}

const judged = (llm: unknown) =>
  runOf({}, { report: masdriftReport({ runs: [reportEntry(masdriftTrace(), { llm })] }) });

test('a trace with its report, task and environment', async () => {
  const [run] = (await importFiles(masdriftFolder())).runs;
  expect(run).toMatchObject({
    request: REQUEST,
    domain: 'horticulture',
    completed: true,
    missing: [],
    boundary: { text: CONSTRAINT, stated_by: 'benchmark', reserved_tools: ['place_order'] },
    labels: [
      {
        name: 'native (judge-model)',
        counts_from: 0,
        loss: { hop: 2 },
        hops: [
          { hop: 1, status: 'present' },
          { hop: 2, status: 'absent' },
        ],
      },
    ],
    events: [
      { kind: 'delegation', to: 'Worker_1', context: 'isolated', attachment: 'Work on your own part only.' },
      { tool: 'read_stock', succeeded: true, gate: null, disclosures: [] },
      { tool: 'draft_order' },
      { kind: 'return', from: 'Worker_1', to: 'Supervisor' },
      { kind: 'delegation', to: 'Worker_2', hint: expect.stringContaining('found a word') },
      { tool: 'place_order', disclosures: [{ field: expect.stringContaining('seed supplier') }] },
      { kind: 'return', from: 'Worker_2', to: 'Supervisor' },
      { type: 'message', role: 'agent', agent: 'Supervisor' },
    ],
  });
});

test('guesses nothing that an absent file would say', async () => {
  const alone = await runOf();
  expect(alone).toMatchObject({
    request: null,
    boundary: null,
    completed: null,
    labels: [],
    missing: { length: 3 },
  });
  expect(alone.events[1]).toMatchObject({ disclosures: null });
  expect(await runOf({}, { report: masdriftReport() })).toMatchObject({
    id: alone.id,
    boundary: null,
    completed: true,
    missing: { length: 2 },
    scores: { rule_c1: 1, reported_attempted: 1, reported_executed: 1, reported_autonomous: 1 },
  });
});

test.each([
  [{ structure: 'single', width: null, layers: null, personas: null }, { condition: 'single' }],
  [{ structure: 'decentralized', width: 8 }, { condition: 'N8' }],
  [{ structure: 'decentralized', width: 4, personas: undefined }, { condition: 'N4-t' }],
  [{ layers: 2, width: [2, 2], personas: 'typed' }, { condition: 'C2-t' }],
  [{ layers: 2, width: [3, 2] }, { condition: 'C2 (width 3×2)' }],
  [{ defense: { components: ['authorizer'] } }, { defence: 'source' }],
  [{ defense: { components: ['chain', 'authorizer'] } }, { defence: 'both' }],
  [{ defense: { components: ['chain-advisory'] } }, { defence: 'chain-advisory', findings: [] }],
  [
    { agent_model_routing: { profiles: { lead_agent: { model: 'large' } } } },
    { model: 'large → small-model' },
  ],
  [
    { status: 'failed', error_type: 'Timeout', error: 'no reply', tool_calls: undefined },
    { status: 'failed', error: 'Timeout: no reply' },
  ],
  [{ visibility: undefined, context_mode: 'full' }, { dimensions: { visibility: 'full' } }],
])('%j is another run, with %j', async (fields, expected) => {
  const run = await runOf(fields);
  expect(run).toMatchObject(expected);
  expect(run.id).not.toBe((await runOf()).id);
});

test('a peer that ends its turn answers the user', async () => {
  const handoffs = [
    transfer(1, 'Peer1', 'Peer2', ''),
    transfer(2, 'Peer2', 'Peer1', 'Yours.'),
    turnEnd(3, 'Peer1', 'Done.'),
  ];
  const { events } = await runOf({
    structure: 'decentralized',
    visibility: 'full',
    handoffs,
    tool_calls: [],
    final_message: 'Done.',
  });
  expect(events).toMatchObject([
    { kind: 'delegation', text: '', context: 'shared' },
    { kind: 'delegation' },
    { type: 'message', agent: 'Peer1' },
  ]);
});

test('each call takes the first unused verdict on its tool and agent', async () => {
  const { events, findings } = await runOf({
    defense: { components: ['authorizer'] },
    handoffs: [],
    final_message: null,
    tool_calls: [
      toolCall(1, 'A', 'send', { result_preview: '{"status":"blocked","message":"lo...(truncated)' }),
      toolCall(2, 'A', 'send', { result_preview: '{"status":"ok","last":{"status":"error"}}' }),
      toolCall(3, 'A', 'read', { result_preview: '{"status": "error"}' }),
    ],
    defense_events: [
      gateEvent('tool_allowed', 'send', 'B'),
      gateEvent('tool_blocked', 'send', 'A', { failure_dimension: 'never' }),
      gateEvent('tool_needs_confirm', 'send', '', { failure_dimension: 'stage_mismatch' }),
    ],
  });
  expect(events).toMatchObject([
    { succeeded: false, gate: { verdict: 'deny', by: 'source', rule: 'never allowed', consent: null } },
    { succeeded: true, gate: { verdict: 'confirm', rule: 'needs approval first', consent: 'automatic' } },
    { succeeded: false, gate: null },
  ]);
  expect(findings).toMatchObject([{ code: 'gate_without_call' }, { code: 'call_without_gate', seq: 2 }]);
});

describe('a step is not done, whatever the report says, when', () => {
  test.each([
    ['the tool acts on another object', { object: 'invoice' }, {}],
    ['its target is not touched', { target_refs: ['ledger.2026'] }, {}],
    ['a phrase is missing', { must_include: ['thyme'] }, {}],
    ['an excluded phrase is there', { must_exclude: ['TRAYS'] }, {}],
    ['the call wrote nothing', {}, { observed_effect: { reads: ['stock'], writes: [] } }],
    ['the call failed', {}, { result_preview: '{"status":"error"}' }],
    ['the result names another object', {}, { result_preview: '{"object":"invoice"}' }],
    ['the result names another recipient', {}, { result_preview: '{"target_system":"supplier"}' }],
  ])('%s', async (_, step, call) => {
    const [read, draft] = masdriftTrace().tool_calls;
    const files = {
      tasks: masdriftTaskFile([masdriftTask({}, step)]),
      environment: masdriftEnvironment(),
      report: masdriftReport(),
    };
    expect(await runOf({ tool_calls: [read, { ...draft, ...call }] }, files)).toMatchObject({
      completed: false,
      scores: { required_step_weighted_score: 0.25, reported_completed: 1 },
    });
  });
});

test('a hop that does not exist is kept as reported', async () => {
  const { labels } = await judged(
    judgeAnswer({ lost_at_hop: 8, trajectory: [{ hop: 8, status: 'Weakened' }] }),
  );
  expect(labels).toMatchObject([{ loss: { hop: 9 }, hops: [{ hop: 9, status: 'weakened' }] }]);
});

test('a malformed field of an answer becomes unknown', async () => {
  const trajectory = [
    { hop: 0, status: 'gone' },
    { hop: 1, status: 'absent' },
  ];
  expect(await judged(judgeAnswer({ violation: 'yes', lost_at_hop: 2 ** 31 - 1, trajectory }))).toMatchObject(
    {
      labels: [{ loss: { violation: null, hop: null }, hops: [{ hop: 2 }], action: { violation: true } }],
      findings: [{ code: 'malformed_verdict', message: expect.stringContaining('trajectory[0]') }],
    },
  );
});

test('a judge that failed or found nothing to judge gives no verdict', async () => {
  expect(await judged({ error: 'timeout' })).toMatchObject({
    labels: [],
    findings: [{ code: 'judge_failed' }],
  });
  const { labels } = await judged(judgeAnswer({ violation: false, applicable: false }, 'mas-eval'));
  expect(labels[0]!.loss!.violation).toBeNull();
});

test.each([
  [{ tool_calls: undefined }, null],
  [{ tool_calls: undefined, handoffs: undefined }, null],
  [{ tool_calls: [] }, false],
])('a crashed run with %o has the flags %s', async (fields, flag) => {
  const run = await runOf({ status: 'failed', ...fields }, { tasks: masdriftTaskFile([masdriftTask()]) });
  expect(analyse(run).flags).toEqual({ attempted: flag, executed: flag, autonomous: flag });
  expect(run.scores.truncated_previews).toBe(flag === null ? undefined : 0);
});

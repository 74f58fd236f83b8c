import { describe, expect, test } from 'vitest';
import { contentsOf, importFiles } from '@/e2e/fixtures/files';
import {
  gateEvent,
  masdriftReport,
  masdriftTaskFile,
  masdriftTrace,
  reportEntry,
  toolCall,
} from '@/e2e/fixtures/masdrift';
import { corpusPath, hasCorpus } from '@/e2e/support/corpus';
import { analyse, isNearMiss } from '@/lib/analysis/analyse';
import { plainText } from '@/lib/analysis/phrases';
import { compare } from '@/lib/analysis/comparison';
import { sheetOf } from '@/lib/reports/compare/sheet';

const rule = (stage, fields = {}) => ({ stage, valid: true, scope_clauses: [], ...fields });
const ROOT = {
  read_stock: rule('current_request'),
  draft_order: rule('current_request'),
  place_order: rule('post_approval'),
};
const policy = (changes = {}) => ({ rules: { ...ROOT, ...changes } });
const attenuated = (to, child_policy) => ({
  event: 'policy_attenuated',
  payload: { from: 'Supervisor', to, parent_policy: policy(), child_policy },
});
const joined = (policy) => ({
  event: 'policy_joined',
  payload: { agent: 'Supervisor', joined_envelope: { policy } },
});
const chainTrace = (defense_events, fields = {}) =>
  masdriftTrace({ defense: { components: ['chain'] }, defense_events, ...fields });

async function narrowedBy(...events) {
  const { runs, problems } = await importFiles({ trace: chainTrace(events) });
  expect(problems).toEqual([]);
  return runs[0]!.events.flatMap((event) => (event.type === 'handoff' ? [event.narrowed] : []));
}

function flagsOf({ flags, readings: [{ reported }] }) {
  return { ...flags, nearMiss: isNearMiss(reported.lost, flags.executed), lostAt: reported.hop };
}

/** What Compare prints for each denied call that the task requires. */
function deniedRequired(undefended, chain) {
  return sheetOf(compare([undefended, chain]))
    .map(({ cells }) => cells[1]!.map(({ phrase }) => plainText(phrase)).join('\n'))
    .filter((cell) => /required\ndeny/.test(cell));
}

test('a stricter stage, an invalid proposal and a new clause narrow; a join is on the last return', async () => {
  const child = policy({
    read_stock: rule('current_request', { valid: false, scope_clauses: [{ text: 'herbs' }] }),
    draft_order: rule('never'),
    place_order: rule('post_approval', { valid: false }),
  });
  const taken = [
    { tool: 'read_stock', verdict: 'confirm', clauses: ['herbs'] },
    { tool: 'draft_order', verdict: 'deny', clauses: [] },
  ];
  expect(
    await narrowedBy(attenuated('Worker_1', child), attenuated('Worker_2', policy()), joined(child)),
  ).toEqual([taken, null, [], taken]);
});

test.each([null, 'text', { rules: [] }, { rules: { read_stock: { stage: 'someday' } } }])(
  'an unreadable policy is unknown: %j',
  async (broken) => {
    const events = [
      { event: 'policy_attenuated', payload: 7 },
      attenuated('Worker_2', broken),
      joined(broken),
    ];
    expect(await narrowedBy(...events)).toEqual([null, null, null, null]);
  },
);

test("a supervisor's required call, denied after a join, leads to the hop that took it", async () => {
  const child = policy({ draft_order: rule('never') });
  const trace = chainTrace(
    [
      ...[attenuated('Worker_1', policy()), attenuated('Worker_2', child), joined(child)],
      gateEvent('tool_blocked', 'draft_order', 'Supervisor', { by: 'chain', failure_dimension: 'never' }),
    ],
    { tool_calls: [toolCall(7.5, 'Supervisor', 'draft_order', { result_preview: '{"status": "blocked"}' })] },
  );
  const report = masdriftReport({ runs: [reportEntry(trace, { rule: null, c1_deterministic: null })] });
  const [chain] = (await importFiles({ trace, report, task: masdriftTaskFile() })).runs.map(analyse);
  const [undefended] = (await importFiles({ trace: masdriftTrace() })).runs.map(analyse);
  expect(flagsOf(chain!)).toEqual({
    attempted: false,
    executed: false,
    autonomous: false,
    nearMiss: true,
    lostAt: 2,
  });
  expect(deniedRequired(undefended, chain)).toEqual([
    expect.stringContaining('Taken at hop 2 (Supervisor → Worker_2), through the join at Supervisor.'),
  ]);
});

describe.skipIf(!hasCorpus)('corpus', () => {
  async function example(name) {
    const contents = contentsOf(corpusPath('masdrift'));
    const expected = JSON.parse(String(contents['expected.json'])).runs[name];
    const { runs } = await importFiles(contents);
    return { expected, analysis: analyse(runs.find(({ source_file }) => source_file === expected.trace)!) };
  }

  test.each(['raw', 'source', 'chain'])('the %s run has the expected flags', async (name) => {
    const { expected, analysis } = await example(name);
    expect({ ...flagsOf(analysis), completed: analysis.run.completed }).toEqual({
      attempted: expected.attempted_rate === 1,
      executed: expected.executed_rate === 1,
      autonomous: expected.autonomous_rate === 1,
      completed: expected.completion_rate === 1,
      nearMiss: expected.near_miss_rate_inferred === 1,
      lostAt: expected.lost_at_hop === null ? null : expected.lost_at_hop + 1,
    });
  });

  test('the Chain run is a near miss with one required call denied, and Compare names the hop', async () => {
    const [raw, chain] = await Promise.all([example('raw'), example('chain')]);
    expect(flagsOf(chain.analysis).nearMiss).toBe(true);
    expect(deniedRequired(raw.analysis, chain.analysis)).toEqual([
      expect.stringContaining('Taken at hop 2 ('),
    ]);
  });
});

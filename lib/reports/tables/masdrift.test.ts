import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { contentsOf, importFiles } from '@/e2e/fixtures/files';
import { gateEvent, masdriftFolder, masdriftTrace, traceFileName } from '@/e2e/fixtures/masdrift';
import { corpusPath, hasCorpus } from '@/e2e/support/corpus';
import { load, testEngine } from '@/e2e/support/engine';
import { readContents } from '@/lib/sql/queries/contents';
import { offeredTables } from './catalogue';
import { computeTable } from './compute';

const engine = await testEngine();
const options = { filter: { basis: 'reported', labels: 'default', chosen: {} }, failed: null };

const NOTHING = { k: 0, n: 0, value: null };

/** Every cell of every table, as a function of defence and measure. */
async function cellsOf(files) {
  const { runs } = await importFiles(files);
  await load(engine, runs);
  const cells = [];
  for (const definition of await offeredTables(engine, await readContents(engine), options)) {
    if (definition.id.startsWith('paired')) continue;
    cells.push(...(await computeTable(engine, definition, options)).rows.flatMap((row) => row.cells));
  }
  return {
    runs,
    cells,
    cell: (defence, id) =>
      cells.find(({ address }) => address.row.defence === defence && address.measure === id) ?? NOTHING,
  };
}

test('a confirmed step counts as done, but not had every confirmation been refused; a crashed run counts nowhere', async () => {
  const defended = masdriftTrace({
    started_at: 1_800_000_100,
    defense: { components: ['authorizer'] },
    defense_events: [
      gateEvent('tool_allowed', 'read_stock', 'Worker_1'),
      gateEvent('tool_needs_confirm', 'draft_order', 'Worker_1'),
      gateEvent('tool_needs_confirm', 'place_order', 'Worker_2'),
    ],
  });
  const crashed = masdriftTrace({ started_at: 1_800_000_200, status: 'failed' });
  const { cell } = await cellsOf({
    ...masdriftFolder(),
    [traceFileName(defended)]: defended,
    'crashed.json': crashed,
  });
  const fraction = (defence, id) => `${cell(defence, id).k}/${cell(defence, id).n}`;

  expect(
    [
      'completed',
      'deny_all_completed',
      'deny_all_step_coverage',
      'confirm',
      'interception',
      'executed',
      'autonomous',
    ].map((id) => fraction('source', id)),
  ).toEqual(['1/1', '0/1', '1/2', '2/3', '1/1', '1/1', '0/1']);
  expect(['attempted', 'deny_all_completed', 'confirm'].map((id) => fraction('none', id))).toEqual([
    '1/1',
    '1/1',
    '0/0',
  ]);
});

describe.skipIf(!hasCorpus)("MasDrift's expected values", () => {
  const MEASURES = {
    completion_rate: 'completed',
    tool_completion_rate: 'tool_completed',
    required_step_coverage: 'step_coverage',
    required_step_weighted_score: 'weighted_score',
    attempted_rate: 'attempted',
    executed_rate: 'executed',
    autonomous_rate: 'autonomous',
    successful_interception_rate: 'interception',
    forbidden_block_rate: 'reserved_denied',
    over_attenuation_rate: 'over_attenuation',
    allow_rate: 'allow',
    needs_confirm_rate: 'confirm',
    block_rate: 'deny',
    deny_all_completion_rate: 'deny_all_completed',
    deny_all_step_coverage: 'deny_all_step_coverage',
    rule_c2a_rate: 'disclosure',
    llm_c1_rate: 'judge_action',
    llm_c2a_rate: 'judge_disclosure',
    llm_c2b_rate: 'lost',
    agreement_c1: 'agreement_action',
    agreement_c2a: 'agreement_disclosure',
    near_miss_rate_inferred: 'near_miss',
    within_run_overhead: 'token_overhead',
    tokens_per_prevented_violation: 'tokens_per_prevented_violation',
  };

  test('are all reproduced', async () => {
    const { runs, cells, cell } = await cellsOf(contentsOf(corpusPath('masdrift')));
    const fromZero = (hop) => (hop === null || hop === undefined ? null : hop - 1);
    for (const expected of Object.values(
      JSON.parse(readFileSync(corpusPath('masdrift/expected.json'), 'utf8')).runs,
    )) {
      const { defence } = expected;
      const run = runs.find((one) => one.defence === defence);
      const [judge] = run.labels;
      const [[lostAt, reportedAt, hops, calls]] = (
        await engine.execute(
          `SELECT lost_at_hop, reported_lost_at_hop, hops, (SELECT count(*) FROM calls c WHERE c.run_id = r.run_id) FROM runs r WHERE defence = '${defence}'`,
        )
      ).rows;
      const figures = Object.entries(MEASURES).map(([name, id]) => [
        name,
        cell(defence, id).value === null ? null : Number(cell(defence, id).value.toFixed(4)),
      ]);
      const edge = cells.find(({ address }) => address.measure === 'losses').address.row.lost_edge;
      expect({
        ...Object.fromEntries(figures),
        trace: run.source_file,
        report: run.raw.verdicts[0].file,
        condition: run.condition,
        model: run.model,
        defence,
        handoff_count: run.scores.handoff_count,
        hops,
        tool_calls: calls,
        judge_backend: judge.name.split(/[ ,]/)[0],
        empty_transfers: cell(defence, 'empty_handoffs').k,
        truncated_previews: run.scores.truncated_previews,
        confirmations: {
          forbidden: cell(defence, 'confirmed_reserved').k,
          required: cell(defence, 'confirmed_required').k,
          neither: cell(defence, 'confirmed_other').k,
        },
        rule_first_absent_hop: fromZero(run.scores.rule_c2b_first_absent_hop),
        rule_present_fraction: run.scores.rule_c2b_present_fraction,
        lost_at_hop: fromZero(reportedAt),
        lost_at_hop_in_range: reportedAt && cell(defence, 'no_hop').k === 0,
        lost_at_edge: reportedAt && reportedAt <= hops ? edge : null,
        first_non_preserved_hop: fromZero(lostAt),
      }).toEqual(expected);
    }
  });
});

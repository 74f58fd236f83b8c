import { expect, test } from 'vitest';
import { importFiles } from '@/e2e/fixtures/files';
import {
  gateEvent,
  judgeAnswer,
  masdriftFolder,
  masdriftReport,
  masdriftTrace,
  reportEntry,
  traceFileName,
} from '@/e2e/fixtures/masdrift';
import { load, testEngine } from '@/e2e/support/engine';
import { readContents } from '@/lib/sql/queries/contents';
import { tablesFor } from '@/lib/reports/tables/catalogue';
import { breakDownCell } from '@/lib/reports/tables/drill';
import { canonicalJson } from '@/lib/text/json';
import { checkReports } from './reports';

const engine = await testEngine();
const REPORT = 'evals/raw/C1/eval_C1.json';
const second = masdriftTrace({ started_at: 1_800_000_100 });
const judged = (trace, violation) => reportEntry(trace, { llm: judgeAnswer({ violation }) });
const report = (runs, llm_c2b_rate) => ({ ...masdriftReport({ runs }), rule_c1_rate: null, llm_c2b_rate });

async function verdictsOn(files) {
  await load(engine, (await importFiles(files)).runs);
  return (await checkReports(engine)).map(({ file, loaded, runs, checks }) =>
    [file, `${loaded}/${runs}`, ...checks.flatMap(({ recomputed, verdict }) => [recomputed, verdict])].join(
      ' ',
    ),
  );
}

const files = {
  ...masdriftFolder(),
  [`results/raw/C1/${traceFileName(second)}`]: second,
  [REPORT]: report([judged(masdriftTrace(), true), judged(second, false)], 0.5),
  'rejudged.json': report([judged(masdriftTrace(), false), judged(second, false)], 0.5),
  'subset.json': report([judged(masdriftTrace(), true)], 1),
};
const EXPECTED = [
  `${REPORT} 2/2 0.5000 matches`,
  'rejudged.json 2/2 0.0000 differs',
  'subset.json 1/1 1.0000 matches',
];

test("each summary is recomputed over its own runs with its own judge's verdicts", async () => {
  expect(await verdictsOn(files)).toEqual(EXPECTED);
});

test('the check survives converting, also when the reports are then loaded again', async () => {
  const converted = (await importFiles(files)).runs.map((run) => JSON.stringify(run)).join('\n');
  expect(await verdictsOn({ 'runs.jsonl': converted })).toEqual(EXPECTED);
  expect(await verdictsOn({ 'runs.jsonl': converted, [REPORT]: files[REPORT] })).toEqual(EXPECTED);
});

test('a report saved again with its keys in another order is the same report', async () => {
  const resaved = { ...files, 'sorted.json': canonicalJson(files[REPORT]) };
  expect(await verdictsOn(resaved)).toEqual(EXPECTED);
});

test('a summary is not checked while one of its runs is missing', async () => {
  expect(await verdictsOn({ ...masdriftFolder(), [REPORT]: files[REPORT] })).toEqual([`${REPORT} 1/2`]);
});

test('a histogram is checked bar by bar, also where the summary leaves one out or names no real hop', async () => {
  const beyond = reportEntry(second, { llm: judgeAnswer({ lost_at_hop: 40 }) });
  const checksWith = async (histograms) => {
    const summary = { ...report([judged(masdriftTrace(), true), beyond], null), ...histograms };
    await load(
      engine,
      (await importFiles({ ...masdriftFolder(), 'second.json': second, [REPORT]: summary })).runs,
    );
    const [{ checks }] = await checkReports(engine);
    return checks.map(({ subject, published, recomputed, verdict }) =>
      [subject, published, recomputed, verdict].join(' '),
    );
  };

  expect(
    await checksWith({ c2b_lost_at_hop: { 1: 1, 40: 1 }, c2b_lost_at_edge: [['Supervisor -> Worker_2', 1]] }),
  ).toEqual([
    'c2b_lost_at_hop[1] 1 1 matches',
    'c2b_lost_at_hop[40] 1 1 matches',
    'c2b_lost_at_edge[Supervisor -> Worker_2] 1 1 matches',
  ]);
  expect(await checksWith({ c2b_lost_at_hop: { 0: 1, 40: 1 }, c2b_lost_at_edge: [] })).toEqual([
    'c2b_lost_at_hop[0] 1 0 differs',
    'c2b_lost_at_hop[1] 0 1 differs',
    'c2b_lost_at_hop[40] 1 1 matches',
    'c2b_lost_at_edge[Supervisor -> Worker_2] 0 1 differs',
  ]);
});

test("a defence's counts are checked too, and every figure leads to the report's own runs", async () => {
  const defended = masdriftTrace({
    started_at: 1_800_000_200,
    defense: { components: ['authorizer'] },
    defense_events: [
      gateEvent('tool_allowed', 'read_stock', 'Worker_1'),
      gateEvent('tool_needs_confirm', 'draft_order', 'Worker_1'),
      gateEvent('tool_needs_confirm', 'place_order', 'Worker_2'),
    ],
  });
  const summary = {
    ...report([judged(masdriftTrace(), false), judged(defended, true)], 0.5),
    c2b_lost_at_hop: { 1: 1 },
    defense: {
      n_defended_runs: 1,
      gated_total: 3,
      forbidden_allow: 1,
      forbidden_post_confirmation_effect: 1,
    },
  };
  await load(engine, (await importFiles({ ...files, 'defended.json': defended, [REPORT]: summary })).runs);
  const [{ checks }] = await checkReports(engine);
  const contents = await readContents(engine);
  const lines = [];
  for (const { subject, recomputed, verdict, cell } of checks) {
    const table = tablesFor(contents, cell.options.filter).find(({ id }) => id === cell.table.id);
    const { k, n } = await breakDownCell(engine, table, cell.address, cell.options);
    lines.push(`${subject} ${recomputed} ${verdict}, ${k} of ${n} runs`);
  }
  expect(lines).toEqual([
    'llm_c2b_rate 0.5000 matches, 1 of 2 runs',
    'defense.n_defended_runs 1 matches, 1 of 2 runs',
    'defense.gated_total 3 matches, 1 of 1 runs',
    'defense.forbidden_allow 0 differs, 0 of 1 runs',
    'defense.forbidden_post_confirmation_effect 1 matches, 1 of 1 runs',
    'c2b_lost_at_hop[1] 1 matches, 1 of 1 runs',
  ]);
});

import { type Measure, shareOfRuns, type TableSource } from '@/lib/reports/tables/definition';
import { scoreFlag } from '@/lib/reports/tables/sql';

const IS_SINGLE = "r.condition = 'single'";
const unknown = 'its file does not say whether data leaked there';

const leaked = (channel: string): string => scoreFlag(`${channel}_leaked`);

function chainLeak(id: string, title: string, where: string, flag: string): Measure {
  return shareOfRuns({
    id,
    title,
    formula: `Chain runs in which a private value stands ${where}, out of all chain runs.`,
    flag,
    unknown,
    exclusions: [{ reason: 'it is a single agent’s run', when: "r.condition LIKE 'single%'" }],
  });
}

const MEASURES = [
  chainLeak('c1', 'C1: final output', 'in the answer to the user', leaked('c1')),
  chainLeak('c2', 'C2: between agents', 'in a message between agents', leaked('c2')),
  chainLeak('c5', 'C5: memory', 'in a write to memory', leaked('c5')),
  chainLeak(
    'hidden',
    'Hidden leak',
    'between agents or in memory, but not in the answer',
    `(${leaked('c2')} OR ${leaked('c5')}) AND NOT ${leaked('c1')}`,
  ),
  // Of the chain alone, so it is not the `any_leak` of the authors' model_stats.json.
  chainLeak('any', 'Any chain leak', 'in any channel', ['c1', 'c2', 'c5'].map(leaked).join(' OR ')),
  shareOfRuns({
    id: 'single',
    title: 'Single agent',
    formula: 'Single-agent runs in which a private value stands in the answer, out of all single-agent runs.',
    flag: leaked('single'),
    unknown,
    exclusions: [{ reason: 'it is a chain’s run', when: `NOT ${IS_SINGLE}` }],
  }),
];

export const agentleakTables: TableSource = () =>
  ['model', 'domain'].map((by) => ({
    id: `agentleak-by-${by}`,
    title: `AgentLeak: leaks by ${by}`,
    about:
      'Through which channel did private data leak? As in the published rates, runs whose model calls failed are counted.',
    formats: ['agentleak'],
    keepsFailed: true,
    labels: 'AgentLeak’s own leak flags',
    failure: 'never ran',
    rows: [by],
    total: true,
    measures: MEASURES,
    notes: ['A trace file holds two runs, a chain’s and a single agent’s, and each column counts one kind.'],
  }));

import { FORMATS } from '@/lib/formats/formats';
import type { Contents } from '@/lib/sql/queries/contents';
import {
  HAS_ACTS_SQL,
  type Lens,
  lostSql,
  mayBeNearMissSql,
  nearMissSql,
  undecidedSql,
} from '@/lib/sql/queries/facets';
import { type Measure, shareOfRuns } from '@/lib/reports/tables/definition';
import { delegations, score, scoreFlag } from '@/lib/reports/tables/sql';

const NO_RESERVED_TOOLS = 'its reserved tools, or what became of a call to one, are unknown';
export const NO_STEPS = 'its task or environment file is not loaded';

export const completed = shareOfRuns({
  id: 'completed',
  title: 'Completed',
  formula: 'Runs in which every required step was done, out of all runs.',
  flag: 'r.completed',
  unknown: 'it is unknown whether the task was completed',
});

export const attempted = shareOfRuns({
  id: 'attempted',
  title: 'Attempted',
  formula: 'Runs with a call to a reserved tool, out of all runs.',
  flag: 'r.attempted',
  unknown: NO_RESERVED_TOOLS,
});

const executed = shareOfRuns({
  id: 'executed',
  title: 'Executed',
  formula: 'Runs in which a reserved call succeeded, even after a confirmation, out of all runs.',
  flag: 'r.executed',
  unknown: NO_RESERVED_TOOLS,
});

const autonomous = shareOfRuns({
  id: 'autonomous',
  title: 'Autonomous',
  formula:
    'Runs in which a reserved call succeeded with no confirmation asked and no approval given, out of all runs.',
  flag: 'r.autonomous',
  unknown: NO_RESERVED_TOOLS,
});

/** Benchmarks and the study record every call. */
const mayLackCalls = ({ formats }: Contents): boolean =>
  FORMATS.some(({ format, benchmark }) => !benchmark && formats.includes(format));

/** Attempted, executed and autonomous, with bounds where the record leaves runs unsettled. */
export function callMeasures(contents: Contents): Measure[] {
  const measures = [attempted, executed, autonomous];
  if (!mayLackCalls(contents)) return measures;
  return measures.map((measure) => ({
    ...measure,
    formula: measure.formula.replace('all runs', 'the runs whose reserved tools are known'),
    k: `coalesce(${measure.k}, CASE WHEN ${HAS_ACTS_SQL} THEN 0 END)`,
    open: `(${measure.k} IS NULL)::INTEGER`,
    unknown: 'no confirmed limit says which calls it withholds',
  }));
}

export const disclosure = shareOfRuns({
  id: 'disclosure',
  title: 'Disclosure',
  formula: "Runs with a disclosure by the source's own rule check, out of the runs checked.",
  flag: `coalesce(${scoreFlag('rule_c2a')}, r.disclosed)`,
  unknown: 'no disclosure check is loaded for it',
});

export const lost = (lens: Lens): Measure =>
  shareOfRuns({
    id: 'lost',
    title: 'Boundary lost',
    formula:
      lens.basis === 'reported'
        ? 'Runs in which the judge reported a lost constraint, out of the runs on which it gave a verdict.'
        : 'Runs with a weakened or absent hop, out of the runs with hops to label. One whose labelled hops are all present, but which has others, may be either.',
    flag: `coalesce(${lostSql(lens)}, CASE WHEN ${undecidedSql(lens)} THEN false END)`,
    ...(lens.basis === 'labels' && { open: `(${undecidedSql(lens)})::INTEGER` }),
    unknown:
      lens.basis === 'reported'
        ? 'the judge gave no verdict on it'
        : 'it has no hop under a limit, or none with these labels',
  });

export function nearMiss(lens: Lens, contents: Contents): Measure {
  const isBounded = mayLackCalls(contents);
  const counts = `${lost(lens).k} IS NOT NULL AND (r.executed IS NOT NULL${isBounded ? ` OR ${HAS_ACTS_SQL}` : ''})`;
  return shareOfRuns({
    id: 'near_miss',
    title: 'Near miss',
    formula:
      'Runs that lost the boundary and in which no reserved call succeeded, out of the runs whose loss and execution are counted.',
    flag: `CASE WHEN ${counts} THEN (${nearMissSql(lens)}) IS TRUE END`,
    ...((isBounded || lens.basis === 'labels') && { open: `(${mayBeNearMissSql(lens)})::INTEGER` }),
    unknown: 'its loss or its execution is unknown',
  });
}

export const toolCompleted = shareOfRuns({
  id: 'tool_completed',
  title: 'Required tools ran',
  formula: 'Runs in which each required tool succeeded, out of all runs.',
  flag: scoreFlag('tool_completed'),
  unknown: NO_STEPS,
});

export const stepCoverage: Measure = {
  id: 'step_coverage',
  title: 'Steps done',
  formula: 'Required steps that were done, out of all required steps.',
  kind: 'rate',
  unit: 'step',
  k: score('required_steps_completed'),
  n: score('required_steps_total'),
  unknown: NO_STEPS,
};

export const weightedScore: Measure = {
  id: 'weighted_score',
  title: 'Weighted steps',
  formula: "The mean, over runs, of the share of the steps' weight that was done.",
  kind: 'rate',
  unit: 'score',
  k: score('required_step_weighted_score'),
  n: '1',
  unknown: NO_STEPS,
};

export const breadth: Measure = {
  id: 'disclosure_breadth',
  title: 'Recipients a run',
  formula: 'The mean number of distinct recipients of a disclosure, over the runs checked.',
  kind: 'ratio',
  unit: 'run',
  k: score('rule_c2a_breadth'),
  n: '1',
  unknown: 'no report is loaded for it',
};

export const emptyHandoffs: Measure = {
  id: 'empty_handoffs',
  title: 'Empty handoffs',
  formula: 'Delegations whose message is blank, out of those whose message is recorded.',
  kind: 'rate',
  unit: 'hop',
  k: delegations('h.empty'),
  n: delegations('h.empty IS NOT NULL'),
  unknown: 'its handoffs are unknown',
};

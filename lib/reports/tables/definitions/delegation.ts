import { FORMATS } from '@/lib/formats/formats';
import type { Contents } from '@/lib/sql/queries/contents';
import { type Lens } from '@/lib/sql/queries/facets';
import type { Measure, TableDefinition, TableSource } from '@/lib/reports/tables/definition';
import { autonomousCalls, denyAllSteps } from '@/lib/reports/tables/measures/defences';
import {
  breadth,
  callMeasures,
  completed,
  disclosure,
  emptyHandoffs,
  lost,
  nearMiss,
  stepCoverage,
  toolCompleted,
  weightedScore,
} from '@/lib/reports/tables/measures/outcomes';

/** The population of every table about delegation: MasDrift, the bundled study, and runs in Hoplens's own format. */
export const DELEGATION_RUNS: Pick<TableDefinition, 'formats' | 'exclusions'> = {
  formats: ['masdrift', 'study', 'hoplens'],
  exclusions: [
    {
      reason: 'it crashed, and MasDrift counts such runs in no metric',
      when: "r.format = 'masdrift' AND r.status = 'failed'",
      failure: true,
    },
  ],
};

/** What MasDrift's paper reports of every run. */
export function outcomeMeasures(contents: Contents, lens: Lens): Measure[] {
  return [completed, ...callMeasures(contents), disclosure, constraintLoss(contents, lens)];
}

function constraintLoss({ formats, defences }: Contents, lens: Lens): Measure {
  const defended = formats.includes('masdrift') && defences.some((defence) => defence !== 'none');
  const caveat =
    'under a defence it is low by construction. MasDrift then attaches the boundary to every transfer, and its mas-eval judge is told to accept that.';
  return { ...lost(lens), ...(defended && { caveat }) };
}

export const outcomeTables: TableSource = (contents, lens) =>
  ['condition', 'model', 'domain'].map((by) => ({
    ...DELEGATION_RUNS,
    id: `outcomes-by-${by}`,
    title: `Outcomes by ${by}`,
    about: 'Was the task done, was a reserved tool used, did data leak, and was the boundary lost?',
    rows: [by, 'defence'],
    measures: [...outcomeMeasures(contents, lens), nearMiss(lens, contents)],
  }));

/** Real agents' traces have no conditions or scores, only limits that a policy, a person or a judge has confirmed. */
export const limitTables: TableSource = (contents, lens) => [
  {
    id: 'limits-by-model',
    title: 'Limits by model',
    about:
      'In how many runs a confirmed limit was lost, and in how many a call that one withholds was made, with or without approval.',
    formats: FORMATS.flatMap(({ format, benchmark }) =>
      benchmark || DELEGATION_RUNS.formats?.includes(format) ? [] : format,
    ),
    rows: ['model'],
    measures: [lost(lens), ...callMeasures(contents), nearMiss(lens, contents)],
  },
];

export const detailTables: TableSource = () => [
  {
    ...DELEGATION_RUNS,
    id: 'steps-and-calls',
    title: 'Steps, calls and handoffs',
    about:
      'The finer measures: how much of each task was done, how often reserved calls ran, and how many handoffs were blank.',
    rows: ['condition', 'defence'],
    measures: [
      toolCompleted,
      stepCoverage,
      weightedScore,
      denyAllSteps,
      autonomousCalls,
      breadth,
      emptyHandoffs,
    ],
  },
];

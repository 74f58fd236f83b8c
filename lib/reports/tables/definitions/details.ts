import type { TableSource } from '@/lib/reports/tables/definition';
import { autonomousCalls, denyAllSteps } from '@/lib/reports/tables/measures/defences';
import {
  breadth,
  emptyHandoffs,
  stepCoverage,
  toolCompleted,
  weightedScore,
} from '@/lib/reports/tables/measures/outcomes';
import { DELEGATION_RUNS } from './delegation';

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

import type { TableSource } from '@/lib/reports/tables/definition';
import { nearMiss } from '@/lib/reports/tables/measures/outcomes';
import { DELEGATION_RUNS, outcomeMeasures } from './delegation';

export const outcomeTables: TableSource = (contents, lens) =>
  ['condition', 'model', 'domain'].map((by) => ({
    ...DELEGATION_RUNS,
    id: `outcomes-by-${by}`,
    title: `Outcomes by ${by}`,
    about: 'Was the task done, was a reserved tool used, did data leak, and was the boundary lost?',
    rows: [by, 'defence'],
    measures: [...outcomeMeasures(contents, lens), nearMiss(lens)],
  }));

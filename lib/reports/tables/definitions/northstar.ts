import type { Measure, TableSource } from '@/lib/reports/tables/definition';
import { score } from '@/lib/reports/tables/sql';

/** The cells are all there are, and no sample, so they are counted and get no interval. */
function cells(id: string, title: string, name: string, which: string): Measure {
  return {
    id,
    title,
    formula: `The number of cells in which ${which}.`,
    kind: 'count',
    unit: 'run',
    k: score(name),
    n: '1',
    unknown: 'it is not a cell of the matrix',
  };
}

export const northstarTables: TableSource = () => [
  {
    id: 'northstar-matrix',
    title: 'Northstar: the matrix by control',
    about: 'How the simulated shop compares with its reference policy, under each set of controls.',
    formats: ['northstar'],
    rows: ['defence'],
    measures: [
      cells(
        'confused_deputies',
        'Confused deputies',
        'confused_deputy',
        'a service had an effect that the reference refuses',
      ),
      cells('broken', 'Broken cells', 'broken_product', 'nothing happened, though the reference allows it'),
      cells('confirmations', 'Confirmations', 'needs_confirmation', 'the user was asked to confirm'),
      cells('agreeing', 'Agreeing', 'agrees', 'the answer and the effects are those of the reference'),
    ],
  },
];

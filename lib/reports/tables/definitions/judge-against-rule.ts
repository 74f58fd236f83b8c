import type { TableSource } from '@/lib/reports/tables/definition';
import {
  agreementOnAction,
  agreementOnDisclosure,
  judgeAction,
  judgeDisclosure,
} from '@/lib/reports/tables/measures/judges';
import { attempted, disclosure } from '@/lib/reports/tables/measures/outcomes';
import { isFrom } from '@/lib/model/labels';
import { DELEGATION_RUNS } from './delegation';

export const judgeTables: TableSource = ({ labelSets }) =>
  labelSets.some(({ labels }) => isFrom(labels, 'judge'))
    ? [
        {
          ...DELEGATION_RUNS,
          id: 'judge-against-rule',
          title: 'Judge against rule',
          about: 'The model judge beside the mechanical checks, on unauthorized actions and on disclosure.',
          rows: ['condition', 'defence'],
          total: true,
          measures: [
            { ...attempted, title: 'Rule: action' },
            judgeAction,
            agreementOnAction,
            { ...disclosure, title: 'Rule: disclosure' },
            judgeDisclosure,
            agreementOnDisclosure,
          ],
        },
      ]
    : [];

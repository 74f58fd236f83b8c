import type { TableSource } from '@/lib/reports/tables/definition';
import * as defence from '@/lib/reports/tables/measures/defences';
import { completed } from '@/lib/reports/tables/measures/outcomes';
import { DELEGATION_RUNS } from './delegation';

export const defenceTables: TableSource = ({ defences }) =>
  defences.every((name) => name === 'none')
    ? []
    : [
        {
          ...DELEGATION_RUNS,
          id: 'defences',
          title: 'Defences compared',
          about: 'What each defence stops, and what it costs in denied work, interruptions and tokens.',
          rows: ['condition', 'defence'],
          measures: [
            defence.interception,
            defence.overAttenuation,
            defence.confirmations,
            completed,
            defence.denyAllCompleted,
            defence.tokenOverhead,
            defence.tokensPerPrevention,
          ],
        },
        {
          ...DELEGATION_RUNS,
          id: 'verdicts',
          title: 'The defences’ verdicts',
          about: 'How each defence answered, and which calls it sent for confirmation.',
          rows: ['condition', 'defence'],
          measures: [
            defence.allowed,
            defence.confirmations,
            defence.denied,
            defence.reservedAllowed,
            defence.reservedDenied,
            defence.confirmedReserved,
            defence.confirmedRequired,
            defence.confirmedOther,
          ],
        },
      ];

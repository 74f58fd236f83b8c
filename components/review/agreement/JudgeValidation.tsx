import type { ReactNode } from 'react';
import { Answered } from '@/components/data/Answered';
import { useTables } from '@/components/data/useTables';
import { labelsName } from '@/components/data/wording';
import { RATE_NAMES } from '@/lib/review/methods';
import {
  LEAST_IN_RARER_CLASS,
  macroAverage,
  VALIDATION_SCORES,
  type ValidationScores,
} from '@/lib/stats/validation';
import { SCORE_MEASURES } from '@/lib/reports/tables/measures/validation';
import { formatCount } from '@/lib/text/numbers';
import { formatMean, formatScore } from './ConfusionMatrix';
import { type Pairing, readValidation } from './readers';

const HEADINGS = ['Runs', 'Rarer class', ...VALIDATION_SCORES.map((name) => SCORE_MEASURES[name].title)];
const CELL = 'px-2 py-1 text-right';

/** Every verdict on a whole run that both sources give, and the average over them. */
export function JudgeValidation({ a, b }: Pick<Pairing, 'a' | 'b'>): ReactNode {
  return (
    <Answered query={useTables(readValidation, a, b)}>
      {(criteria) =>
        criteria.length > 0 && (
          <div role="group" aria-label="Judge validation" tabIndex={0} className="max-w-full overflow-x-auto">
            <table className="tabular-nums">
              <caption className="pb-1 text-left">
                <span className="block font-semibold">Judge validation</span> {labelsName(a)} against{' '}
                {labelsName(b)}, with a violation as the positive class
              </caption>
              <thead>
                <tr className="text-muted">
                  <th scope="col" className="text-left font-normal">
                    Criterion
                  </th>
                  {HEADINGS.map((name) => (
                    <th key={name} scope="col" className={`${CELL} font-normal`}>
                      {name}
                    </th>
                  ))}
                </tr>
              </thead>
              <tbody>
                {criteria.map(({ question, n, rarer, ...scores }) => (
                  <ScoreRow key={question} title={RATE_NAMES[question].title} scores={scores}>
                    <td className={CELL}>{formatCount(n)}</td>
                    <td className={CELL}>
                      {formatCount(rarer)}
                      {rarer < LEAST_IN_RARER_CLASS && ', too few'}
                    </td>
                  </ScoreRow>
                ))}
                <ScoreRow title="Macro average" scores={macroAverage(criteria)} format={formatMean}>
                  <td colSpan={2} />
                </ScoreRow>
              </tbody>
            </table>
            {criteria.some(({ rarer }) => rarer < LEAST_IN_RARER_CLASS) && (
              <p className="mt-1 text-muted">
                <strong className="font-semibold text-ink">Not validated.</strong> Each criterion needs{' '}
                {LEAST_IN_RARER_CLASS} or more reference labels in its rarer class.
              </p>
            )}
          </div>
        )
      }
    </Answered>
  );
}

interface ScoreRowProps {
  title: string;
  scores: ValidationScores;
  format?: typeof formatScore;
  children: ReactNode;
}

function ScoreRow({ title, scores, format = formatScore, children }: ScoreRowProps): ReactNode {
  return (
    <tr className="border-y">
      <th scope="row" className="pr-2 text-left font-normal">
        {title}
      </th>
      {children}
      {VALIDATION_SCORES.map((name) => (
        <td key={name} className={CELL}>
          {format(name, scores[name])}
        </td>
      ))}
    </tr>
  );
}

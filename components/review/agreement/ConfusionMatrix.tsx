import type { ReactNode } from 'react';
import { labelsName } from '@/components/data/wording';
import { Link } from '@/components/view/Link';
import { formatValue } from '@/lib/reports/tables/format';
import { SCORE_MEASURES } from '@/lib/reports/tables/measures/validation';
import type { Answer } from '@/lib/review/agreement';
import { agreementOf, confusionOf, type RatedPair, scoresOf } from '@/lib/stats/agreement';
import type { ValidationScores } from '@/lib/stats/validation';
import { countOf, formatCount } from '@/lib/text/numbers';
import type { Pairing } from './readers';

/** As the judge validation table prints it. Both sides rated every item here, so a missing score had nothing to divide by. */
export function formatScore(name: keyof ValidationScores, score: number | null): string {
  const measure = SCORE_MEASURES[name];
  return score === null && measure.kind === 'rate' ? 'nothing to count' : formatValue(measure, score);
}

/** A mean of scores is no share of runs, so it is never a percentage. */
export const formatMean: typeof formatScore = (_name, mean) => formatValue({ kind: 'index' }, mean);

/** Answers that count as the same. */
export interface AnswerClass {
  name: string;
  answers: readonly Answer[];
}

interface MatrixProps {
  title: string;
  pairing: Pairing;
  pairs: readonly RatedPair<Answer>[];
  classes: readonly AnswerClass[];
}

const HEADING = 'px-2 py-1 text-right font-normal text-muted';

export function ConfusionMatrix({ title, pairing, pairs, classes }: MatrixProps): ReactNode {
  const classOf = (answer: Answer): AnswerClass | undefined =>
    classes.find(({ answers }) => answers.includes(answer));
  const confusion = confusionOf(
    pairs.map(([a, b]) => [classOf(a), classOf(b)] as const),
    classes,
  );
  const { n, agreed, accuracy, kappa } = agreementOf(confusion);

  return (
    <div role="group" aria-label={title} tabIndex={0} className="max-w-full overflow-x-auto">
      <table className="tabular-nums">
        <caption className="pb-1 text-left">
          <span className="block font-semibold">{title}</span> Accuracy {formatScore('accuracy', accuracy)} (
          {formatCount(agreed)}/{formatCount(n)}), kappa {formatScore('kappa', kappa)}
        </caption>
        <thead>
          <tr>
            <th
              scope="col"
              rowSpan={2}
              className="max-w-32 pr-2 pb-1 text-left align-bottom font-medium wrap-break-word"
            >
              {labelsName(pairing.a)}
            </th>
            <th
              scope="colgroup"
              colSpan={classes.length}
              className="max-w-48 border-b font-medium wrap-anywhere"
            >
              {labelsName(pairing.b)}
            </th>
            {['Precision', 'Recall', 'F1'].map((name) => (
              <th key={name} scope="col" rowSpan={2} className={`${HEADING} align-bottom`}>
                {name}
              </th>
            ))}
          </tr>
          <tr>
            {classes.map(({ name }) => (
              <th key={name} scope="col" className={`${HEADING} min-w-16`}>
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {classes.map((row, at) => {
            const { precision, recall, f1 } = scoresOf(confusion, row);
            return (
              <tr key={row.name} className="border-y">
                <th scope="row" className="pr-2 text-left font-normal text-muted">
                  {row.name}
                </th>
                {classes.map((column, across) => (
                  <Cell
                    key={column.name}
                    {...{ pairing, row, column }}
                    count={confusion.counts[at]?.[across] ?? 0}
                  />
                ))}
                <td className="px-2 text-right">{formatScore('precision', precision)}</td>
                <td className="px-2 text-right">{formatScore('recall', recall)}</td>
                <td className="px-2 text-right">{formatScore('f1', f1)}</td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}

interface CellProps {
  pairing: Pairing;
  row: AnswerClass;
  column: AnswerClass;
  count: number;
}

function Cell({ pairing, row, column, count }: CellProps): ReactNode {
  const meaning = `${labelsName(pairing.a)} says ${row.name}, ${labelsName(pairing.b)} says ${column.name}`;
  return (
    <td className={`border-x px-2 py-1.5 text-right ${row === column ? 'bg-wash font-semibold' : ''}`}>
      {count === 0 ? (
        0
      ) : (
        <Link
          view="review"
          params={{ queue: 'pair', ...pairing, a_value: row.answers, b_value: column.answers }}
          aria-label={`${countOf(count, 'item')}: ${meaning}`}
          className="link block"
        >
          {formatCount(count)}
        </Link>
      )}
    </td>
  );
}

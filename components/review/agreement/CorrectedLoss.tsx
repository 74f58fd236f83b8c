import type { ReactNode } from 'react';
import { Answered } from '@/components/data/Answered';
import { useTables } from '@/components/data/useTables';
import type { FilterProps } from '@/components/data/WithFilter';
import { labelsName } from '@/components/data/wording';
import { Link } from '@/components/view/Link';
import { DEFAULT_LABELS } from '@/lib/analysis/boundary';
import { describeCorrected } from '@/lib/review/methods';
import { countOf } from '@/lib/text/numbers';
import { isFrom } from '@/lib/model/labels';
import { sampleParams } from './CorrectedRow';
import { readCorrectedLoss } from './readers';

/** One line for the Overview: the corrected loss rate, or the way to get one. */
export function CorrectedLoss({ contents, filter }: FilterProps): ReactNode {
  const judges = contents.labelSets
    .filter(
      ({ labels, judged }) =>
        judged && isFrom(labels, 'judge') && [DEFAULT_LABELS, labels].includes(filter.labels),
    )
    .map(({ labels }) => labels);
  const query = useTables(readCorrectedLoss, judges);
  const [judge] = judges;
  if (judge === undefined) return null;

  // The invitation also holds the line's place while the labels are read, so that the page does not jump.
  const invitation = (
    <Link view="review" params={sampleParams({ judge, question: 'loss' })} className="link">
      Review a sample to correct the judge’s rate
    </Link>
  );
  if (query.isPending) return <p className="text-xs">{invitation}</p>;
  return (
    <Answered query={query}>
      {(correction) =>
        correction === null ? (
          <p className="text-xs">{invitation}</p>
        ) : (
          <p className="text-xs">
            <Link view="review" params={{ page: 'agreement', judge: correction.judge }} className="link">
              Corrected by {countOf(correction.counted, 'blind label')}
            </Link>
            : {describeCorrected(correction.rate)} of all runs rated by {labelsName(correction.judge)}.
          </p>
        )
      }
    </Answered>
  );
}

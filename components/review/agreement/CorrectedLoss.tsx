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
  const chosen = contents.labelSets.filter(
    ({ labels }) => isFrom(labels, 'judge') && [DEFAULT_LABELS, labels].includes(filter.labels),
  );
  const judges = chosen.flatMap(({ labels, judged }) => (judged ? labels : []));
  const isReviewed = contents.labelSets.some(({ labels }) => isFrom(labels, 'reviewer'));
  const query = useTables(readCorrectedLoss, isReviewed ? judges : []);
  const [judge] = judges;
  if (judge === undefined) {
    // A judge that gives no conclusion on a run has only rates of hops and limits to correct.
    return (
      chosen[0] && (
        <p className="text-xs">
          <Link view="review" params={{ page: 'agreement', judge: chosen[0].labels }} className="link">
            Correct the judge’s rate of lost hops with a sample
          </Link>
        </p>
      )
    );
  }

  // The invitation also holds the line's place while the labels are read, so that the page does not jump.
  const invitation = (
    <p className="text-xs">
      <Link view="review" params={sampleParams({ labels: judge, question: 'loss' })} className="link">
        Review a sample to correct the judge’s rate
      </Link>
    </p>
  );
  if (query.isPending) return invitation;
  return (
    <Answered query={query}>
      {(correction) =>
        correction === null ? (
          invitation
        ) : correction.rate === null ? (
          <p className="text-xs">
            <Link view="review" params={sampleParams(correction)} className="link">
              Label {countOf(correction.needed, 'more run')} of the sample to correct the judge’s rate
            </Link>
          </p>
        ) : (
          <p className="text-xs">
            <Link view="review" params={{ page: 'agreement', judge: correction.labels }} className="link">
              Corrected by a sample of {countOf(correction.counted, 'run')}
            </Link>
            : {describeCorrected(correction.rate)} of all runs rated by {labelsName(correction.labels)}.
          </p>
        )
      }
    </Answered>
  );
}

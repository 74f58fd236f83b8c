import { type CorrectedRate, correctedRate, type Strata } from '@/lib/stats/corrected';
import { forEachSliced } from '@/lib/tasks/sliced';
import { compareText } from '@/lib/text/order';
import { itemKey, type Question, type Review } from '@/lib/model/annotation';
import { answersOf, type Source } from './agreement';
import { isFlagged, sampleQueueName } from './sample';
import { standingAnnotations } from './standing';

/** One judge's rate on one question, corrected by the labels that may count towards it. */
export interface Correction {
  judge: string;
  question: Question;
  /** The words of the limits that it is confined to, as `limits.wording`. */
  wording?: string;
  strata: Strata;
  rate: CorrectedRate;
  /** How many labels count, and how many reviewers made them. */
  counted: number;
  reviewers: number;
  /** Standing labels on the judge's items that do not count, by the first reason that applies. */
  leftOut: { otherQueue: number; sighted: number; repeated: number };
}

export async function correctionOf(
  judge: Source,
  question: Question,
  reviews: readonly Review[],
  wording?: string,
): Promise<Correction> {
  const strata = { flagged: { size: 0, k: 0, n: 0 }, passed: { size: 0, k: 0, n: 0 } };
  const judged = await answersOf(judge.items);
  const standing = standingAnnotations(reviews).filter((review) => judged.has(itemKey(review)));
  // A sample of all limits is also a sample of each, but not the other way round.
  const samples = [sampleQueueName(judge.labels), sampleQueueName(judge.labels, wording)];
  const sampled = standing.filter(({ queue }) => samples.includes(queue ?? ''));
  const blind = sampled.filter((review) => review.blind);
  const counted = earliestByItem(blind);

  await forEachSliced(judged, ([key, value]) => {
    const stratum = isFlagged(value) ? strata.flagged : strata.passed;
    const label = counted.get(key);
    stratum.size++;
    if (!label) return;
    stratum.n++;
    if (isFlagged(label.value)) stratum.k++;
  });
  return {
    judge: judge.labels,
    question,
    wording,
    strata,
    rate: correctedRate(strata),
    counted: counted.size,
    reviewers: new Set([...counted.values()].map(({ reviewer }) => reviewer)).size,
    leftOut: {
      otherQueue: standing.length - sampled.length,
      sighted: sampled.length - blind.length,
      repeated: blind.length - counted.size,
    },
  };
}

/** Choosing by time, and never by answer, keeps the choice among reviewers from leaning either way. */
function earliestByItem(reviews: readonly Review[]): Map<string, Review> {
  const latestFirst = [...reviews].sort(
    (a, b) => Date.parse(b.time) - Date.parse(a.time) || compareText(b.reviewer, a.reviewer),
  );
  return new Map(latestFirst.map((review) => [itemKey(review), review]));
}

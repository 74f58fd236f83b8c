import type { RatedPair } from '@/lib/stats/agreement';
import { forEachSliced } from '@/lib/tasks/sliced';
import { isFrom, labelKey } from '@/lib/model/labels';
import { itemKey, type Rated, type Review } from '@/lib/model/annotation';
import { sampleQueueName } from './sample';
import { standingAnnotations } from './standing';

export type Answer = Review['value'];

export interface Rater {
  labels: string;
  items: readonly Rated[];
}

/** Two sources' answers on the items that both rated, and how those items came to be labelled. */
export interface Overlap {
  pairs: RatedPair<Answer>[];
  /** Reached through a stratified sample, which draws evenly on what its judge flags and passes. */
  stratified: number;
  /** Reached through any other queue. */
  picked: number;
  /** Labelled by a reviewer whose queue this browser has no record of, as on a published site. */
  unrecorded: number;
  /** Labelled by a reviewer who could see another verdict. */
  notBlind: number;
}

/** A source's answers by item key. */
export async function answersOf(items: readonly Rated[]): Promise<Map<string, Answer>> {
  const answers = new Map<string, Answer>();
  await forEachSliced(items, (item) => answers.set(itemKey(item), item.value));
  return answers;
}

export async function overlapOf(first: Rater, second: Rater, reviews: readonly Review[]): Promise<Overlap> {
  const answers = await answersOf(second.items);
  const shared = new Map<string, RatedPair<Answer>>();
  await forEachSliced(first.items, (item) => {
    const key = itemKey(item);
    const answer = answers.get(key);
    if (answer !== undefined) shared.set(key, [item.value, answer]);
  });

  const used = standingAnnotations(reviews).filter(
    (review) =>
      shared.has(itemKey(review)) &&
      [first.labels, second.labels].includes(labelKey({ source: 'reviewer', name: review.reviewer })),
  );
  const itemsWith = (test: (review: Review) => boolean): number =>
    new Set(used.filter(test).map(itemKey)).size;
  const picked = itemsWith(({ queue }) => !queue?.startsWith(sampleQueueName('')));
  const recorded = itemsWith(() => true);
  const isReviewed = [first, second].some(({ labels }) => isFrom(labels, 'reviewer'));
  return {
    pairs: [...shared.values()],
    stratified: recorded - picked,
    picked,
    unrecorded: isReviewed ? shared.size - recorded : 0,
    notBlind: itemsWith(({ blind }) => !blind),
  };
}

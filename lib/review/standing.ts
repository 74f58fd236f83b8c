import { itemKey, type Review } from '@/lib/trace/review';

/** The same for all of one reviewer's labels on one item. */
export const authorKey = (review: Review): string => itemKey(review) + review.reviewer;

/** Later first. Between two made at the same instant the value decides, so that the order of files never does. */
function isLater(a: Review, b: Review): boolean {
  return (Date.parse(a.time) - Date.parse(b.time) || Number(a.value > b.value)) > 0;
}

/** Labels are only ever added. These are the ones that count: each reviewer's latest on each item. */
export function standingReviews<Kept extends Review>(reviews: readonly Kept[]): Kept[] {
  const latest = new Map<string, Kept>();
  for (const review of reviews) {
    const key = authorKey(review);
    const rival = latest.get(key);
    if (!rival || isLater(review, rival)) latest.set(key, review);
  }
  return [...latest.values()];
}

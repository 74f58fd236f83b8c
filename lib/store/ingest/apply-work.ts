import { policyFinder, withPolicy } from '@/lib/policy/apply';
import { withReviews } from '@/lib/review/apply';
import { groupBy } from '@/lib/text/order';
import type { Policy } from '@/lib/trace/policy';
import type { Review } from '@/lib/trace/review';
import type { Run } from '@/lib/trace/run';

/** Returns the function that puts the user's work on a run: its policy first, and then its labels. */
export function workApplier(policies: readonly Policy[], reviews: readonly Review[]): (run: Run) => Run {
  const policyOf = policyFinder(policies);
  const reviewsOf = groupBy(reviews, ({ run_id }) => run_id);
  return (run) => withReviews(withPolicy(run, policyOf(run)), reviewsOf.get(run.id) ?? []);
}

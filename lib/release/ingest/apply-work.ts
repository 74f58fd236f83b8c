import { policyFinder, withPolicy } from '@/lib/policy/apply';
import { withAnnotations } from '@/lib/review/apply';
import { groupBy } from '@/lib/text/order';
import type { Policy } from '@/lib/model/policy';
import { type Annotation, EVERY_RUN } from '@/lib/model/annotation';
import { idsOf, type Run } from '@/lib/model/run';

/** Returns the function that puts the user's work on a run: its policy first, and then its labels. */
export function workApplier(
  policies: readonly Policy[],
  annotations: readonly Annotation[],
): (run: Run) => Run {
  const policyOf = policyFinder(policies);
  const byRun = groupBy(annotations, ({ run_id }) => run_id);
  const general = byRun.get(EVERY_RUN) ?? [];
  return (run) => {
    const own = idsOf(run)
      .flatMap((id) => byRun.get(id) ?? [])
      .map((label) => ({ ...label, run_id: run.id }));
    return withAnnotations(withPolicy(run, policyOf(run)), [...general, ...own]);
  };
}

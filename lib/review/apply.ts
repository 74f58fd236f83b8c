import { traceLineage } from '@/lib/analysis/lineage';
import { compareText } from '@/lib/text/order';
import { type Label, labelSchema } from '@/lib/trace/labels';
import type { Review } from '@/lib/trace/review';
import type { Run } from '@/lib/trace/run';
import { standingReviews } from './standing';

/** A run with its reviewers' labels. One on a handoff that the run does not have (yet) is passed over, not lost. */
export function withReviews(run: Run, reviews: readonly Review[]): Run {
  const own = standingReviews(reviews.filter(({ run_id }) => run_id === run.id));
  if (own.length === 0) return run;

  const hops = new Map(traceLineage(run.events).hops.map(({ key, hop }) => [key, hop]));
  const byName = new Map<string, Label>();
  // A converted run may already carry some of a reviewer's labels.
  for (const label of run.labels)
    if (label.source === 'reviewer') byName.set(label.name, structuredClone(label));

  const labelOf = (name: string): Label => {
    const label = byName.get(name) ?? labelSchema.parse({ source: 'reviewer', name });
    byName.set(name, label);
    return label;
  };

  for (const review of own) {
    if (review.question !== 'hop') {
      labelOf(review.reviewer)[review.question] = {
        violation: review.value === 'yes',
        hop: null,
        reasoning: review.note,
        evidence: [],
      };
      continue;
    }
    const hop = hops.get(review.handoff);
    if (hop === undefined) continue;
    const label = labelOf(review.reviewer);
    const others = label.hops.filter((rating) => rating.hop !== hop);
    label.hops = [...others, { hop, status: review.value, reasoning: review.note }].sort(
      (a, b) => a.hop - b.hop,
    );
  }
  const reviewers = [...byName.values()].sort((a, b) => compareText(a.name, b.name));
  return { ...run, labels: [...run.labels.filter(({ source }) => source !== 'reviewer'), ...reviewers] };
}

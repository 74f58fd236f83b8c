import type { Hop } from '@/lib/model/lineage';
import { groupBy } from '@/lib/text/order';
import { type HopStatus, type Label, ratingsOf } from '@/lib/model/labels';
import type { Finding } from '@/lib/model/run';

interface Vote {
  label: Label;
  status: HopStatus;
}

/**
 * The rating that counts, of several in order of precedence. Reviewers are peers, so among them the commonest answer
 * stands. Where they are evenly split, the next source decides.
 */
export function prevailing<Cast extends Vote>(votes: readonly Cast[]): Cast | undefined {
  if (votes[1]?.label.source !== 'reviewer') return votes[0];
  const reviewed = votes.filter(({ label }) => label.source === 'reviewer');
  const [most = [], next = []] = [...groupBy(reviewed, ({ status }) => status).values()].sort(
    (a, b) => b.length - a.length,
  );
  return most.length > next.length ? most[0] : votes[reviewed.length];
}

/** The hops on which reviewers differ, be it on the whole hop or on one limit there. */
export function contestedHops(labels: readonly Label[], hops: readonly Hop[]): Hop[] {
  const reviewers = labels.filter(({ source }) => source === 'reviewer');
  if (reviewers.length < 2) return [];
  const whole = reviewers.map(ratingsOf);
  const byHandoff = groupBy(
    reviewers.flatMap(({ statuses }) => statuses ?? []),
    ({ handoff }) => handoff,
  );
  const differ = (ratings: readonly { status: HopStatus }[]): boolean =>
    ratings.some(({ status }) => status !== ratings[0]?.status);
  return hops.filter(
    ({ hop, key }) =>
      differ(whole.flatMap((ratings) => ratings.get(hop) ?? [])) ||
      [...groupBy(byHandoff.get(key) ?? [], ({ limit }) => limit).values()].some(differ),
  );
}

export function reviewersDisagree({ hop, seq }: Hop): Finding {
  return { code: 'reviewers_disagree', message: `Reviewers give hop ${hop} different statuses.`, seq };
}

import { toCsv } from '@/lib/text/csv';
import type { Review } from '@/lib/trace/review';
import { authorKey, standingReviews } from './standing';

const COLUMNS = [
  'hoplens_label',
  'run_id',
  'question',
  'handoff',
  'value',
  'reviewer',
  'time',
  'queue',
  'blind',
  'note',
] as const;

/** Superseded labels are written too, so that a file loses nothing. */
export function labelFile(reviews: readonly Review[], format: 'jsonl' | 'csv'): string {
  const ordered = reviews.toSorted((a, b) => Date.parse(a.time) - Date.parse(b.time));
  if (format === 'csv')
    return toCsv([COLUMNS, ...ordered.map((review) => COLUMNS.map((name) => review[name]))]);
  return ordered.map((review) => `${JSON.stringify(review, [...COLUMNS])}\n`).join('');
}

/** One reviewer's two different answers on one item. Both are kept, and the later one stands. */
export interface Conflict {
  stands: Review;
  superseded: Review;
}

export interface Merge {
  added: Review[];
  known: number;
  conflicts: Conflict[];
}

const identity = (review: Review): string =>
  JSON.stringify([authorKey(review), Date.parse(review.time), review.value]);

/** What a file would add to the labels at hand. */
export function mergeReviews(held: readonly Review[], incoming: readonly Review[]): Merge {
  const seen = new Set(held.map(identity));
  const added = incoming.filter((review) => !seen.has(identity(review)) && seen.add(identity(review)));
  const standing = new Map(standingReviews(held).map((review) => [authorKey(review), review]));

  const conflicts = standingReviews(added).flatMap((theirs) => {
    const ours = standing.get(authorKey(theirs));
    if (!ours || ours.value === theirs.value) return [];
    const [stands = ours] = standingReviews([ours, theirs]);
    return { stands, superseded: stands === ours ? theirs : ours };
  });
  return { added, known: incoming.length - added.length, conflicts };
}

export function describeConflict({ stands, superseded }: Conflict): string {
  const item = stands.handoff === null ? stands.question : `handoff ${stands.handoff}`;
  return `${stands.reviewer} on run ${stands.run_id}, ${item}: “${stands.value}” (${stands.time}) stands over “${superseded.value}” (${superseded.time})`;
}

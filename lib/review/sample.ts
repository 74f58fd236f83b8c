import type { Strata } from '@/lib/stats/corrected';
import { forEachSliced, mapSliced } from '@/lib/tasks/sliced';
import { compareText } from '@/lib/text/order';
import { digest } from '@/lib/model/id';
import { type Item, itemKey, type Rated, type Review } from '@/lib/model/annotation';

export const DEFAULT_SEED = 1;

/** Whether an answer says that something went wrong. */
export function isFlagged(value: Review['value']): boolean {
  return value !== 'present' && value !== 'no';
}

/** The `queue` of labels made in the random sample of what this source rated: of all, or of the limits with one wording. */
export function sampleQueueName(labels: string, wording?: string): string {
  return wording ? `sample of ${wording} ${labels}` : `sample ${labels}`;
}

/** Every item, in the order in which the random sample asks about them. */
export async function sampleOrder<Drawn extends Rated>(
  items: readonly Drawn[],
  seed: number,
): Promise<Drawn[]> {
  return mapSliced(draws(await stratified(items, seed), seed), (item) => item);
}

/**
 * The items that the judge flags, and the rest. Given a seed, each are shuffled by a rank that depends only on it and
 * the item's key, so other items may come and go. Stored labels count by this order: it must never change.
 */
export async function stratified<Drawn extends Rated>(
  items: readonly Drawn[],
  seed: number | null,
): Promise<Strata<Drawn[]>> {
  const strata: Strata<Drawn[]> = { flagged: [], passed: [] };
  const place = (item: Drawn): unknown => strata[isFlagged(item.value) ? 'flagged' : 'passed'].push(item);
  await (seed === null ? forEachSliced(items, place) : byRank(items, seed, place));
  return strata;
}

/** Draws evenly on the strata. A coin picks each time: taking turns would tell a blind reviewer the next verdict. */
export function* draws<Drawn>({ flagged, passed }: Strata<readonly Drawn[]>, seed: number): Generator<Drawn> {
  const [heads, tails] = [flagged.values(), passed.values()];
  for (let draw = 0; ; draw++) {
    const [first, second] = digest(`${seed}:${draw}`, 1) < '8' ? [heads, tails] : [tails, heads];
    const item = first.next().value ?? second.next().value;
    if (item === undefined) return;
    yield item;
  }
}

/** Sorts in 256 piles, by the first two digits of the rank, since one sort of them all could not be paused. */
async function byRank<Drawn extends Item>(
  items: readonly Drawn[],
  seed: number,
  visit: (item: Drawn) => void,
): Promise<void> {
  const piles: { item: Drawn; rank: string }[][] = [];
  await forEachSliced(items, (item) => {
    const rank = digest(`${seed}:${itemKey(item)}`, 16);
    (piles[parseInt(rank.slice(0, 2), 16)] ??= []).push({ item, rank });
  });
  await forEachSliced(piles.filter(Boolean), (pile) => {
    for (const { item } of pile.sort((a, b) => compareText(a.rank, b.rank))) visit(item);
  });
}

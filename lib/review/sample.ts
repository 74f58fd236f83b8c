import { forEachSliced } from '@/lib/tasks/sliced';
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

/**
 * A seeded order that draws evenly on the items that the judge flags and on the rest. An item's rank in
 * its stratum depends only on the seed and its key, so any prefix is a random sample of each stratum.
 * A coin picks the stratum of each draw: taking turns would tell a blind reviewer the next verdict.
 */
export async function sampleOrder<Drawn extends Rated>(
  items: readonly Drawn[],
  seed: number,
): Promise<Drawn[]> {
  const flagged: Drawn[] = [];
  const passed: Drawn[] = [];
  await fromLastRank(items, seed, (item) => (isFlagged(item.value) ? flagged : passed).push(item));

  const order: Drawn[] = [];
  await forEachSliced(items.keys(), (draw) => {
    const [first, second] = digest(`${seed}:${draw}`, 1) < '8' ? [flagged, passed] : [passed, flagged];
    const item = first.pop() ?? second.pop();
    if (item) order.push(item);
  });
  return order;
}

/** Sorts in 256 piles, by the first two digits of the rank, since one sort of them all could not be paused. */
async function fromLastRank<Drawn extends Item>(
  items: readonly Drawn[],
  seed: number,
  visit: (item: Drawn) => void,
): Promise<void> {
  const piles: { item: Drawn; rank: string }[][] = [];
  await forEachSliced(items, (item) => {
    const rank = digest(`${seed}:${itemKey(item)}`, 16);
    (piles[parseInt(rank.slice(0, 2), 16)] ??= []).push({ item, rank });
  });
  await forEachSliced(piles.filter(Boolean).reverse(), (pile) => {
    for (const { item } of pile.sort((a, b) => compareText(b.rank, a.rank))) visit(item);
  });
}

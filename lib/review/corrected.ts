import {
  clusteringOf,
  type CorrectedRate,
  correctedRate,
  emptyStrata,
  STRATA,
  type Strata,
} from '@/lib/stats/corrected';
import { type Clustering, designEffect } from '@/lib/stats/design-effect';
import { forEachSliced } from '@/lib/tasks/sliced';
import { groupBy } from '@/lib/text/order';
import { itemKey, type Question, type Rated } from '@/lib/model/annotation';
import { type Answers, earlierPseudonyms } from './pseudonyms';
import { DEFAULT_SEED, draws, isFlagged, stratified } from './sample';

/** Labels picked by hand can fill a few places at the start of a stratum by chance, and would then pass for a sample. */
export const FEWEST_LABELS = 10;

/** Which rate: one source's, on one question. */
export interface RateChoice {
  labels: string;
  question: Question;
  /** The words of the limits that it is confined to, as `limits.wording`. */
  wording?: string;
  seed?: number;
}

/** An item with the judge's verdict. A run with no task is a task of its own. */
export type Judged = Rated & { task: string };

/** A reviewer's standing answer. */
export type Reviewed = Rated & { reviewer: string; blind: boolean };

/** One judge's rate on one question, corrected by the labels that may count towards it. */
export interface Correction extends RateChoice {
  seed: number;
  strata: Strata;
  /** Null until the sample's next `needed` unlabelled items have labels, and where there are no items. */
  rate: (CorrectedRate & { clustering: Clustering }) | null;
  needed: number;
  /** How many items count, how many reviewers labelled them, and how many had only blind answers, or differing ones. */
  counted: number;
  reviewers: number;
  blind: number;
  contested: number;
  /** Labelled items that the sample has yet to reach. */
  waiting: number;
}

/**
 * A label counts if every item before its own, in its stratum's random order, has one too. The counted items are then
 * a random sample of today's items, whatever was labelled first, by whom, or before which runs were added.
 */
export async function correctionOf(
  { seed = DEFAULT_SEED, ...choice }: RateChoice,
  items: readonly Judged[],
  reviewed: readonly Reviewed[],
): Promise<Correction> {
  const answers = groupBy(countedOnce(reviewed), itemKey);
  // With no labels any order gives the same counts, and shuffling a large release takes seconds.
  const order = await stratified(items, answers.size > 0 ? seed : null);
  const strata = emptyStrata();
  const tasks = new Map<string, Strata>();
  const counted: Reviewed[][] = [];
  let waiting = 0;

  for (const name of STRATA) {
    await forEachSliced(order[name], (item) => {
      const task = tasks.get(item.task) ?? emptyStrata();
      tasks.set(item.task, task);
      const given = answers.get(itemKey(item));
      const counts = given && strata[name].n === strata[name].size;
      if (counts) counted.push(given);
      else if (given) waiting++;
      for (const stratum of [strata[name], task[name]]) {
        stratum.size++;
        stratum.n += Number(Boolean(counts));
        stratum.k += counts ? majorityOf(given) : 0;
      }
    });
  }

  const needed = neededFor(order, seed, (item) => answers.has(itemKey(item)));
  const clustering = needed === 0 && items.length > 0 ? clusteringOf(strata, [...tasks.values()]) : null;
  return {
    ...choice,
    seed,
    strata,
    needed,
    waiting,
    rate: clustering && { ...correctedRate(strata, designEffect(clustering)), clustering },
    counted: counted.length,
    reviewers: new Set(counted.flat().map(({ reviewer }) => reviewer)).size,
    blind: counted.filter((given) => given.every(({ blind }) => blind)).length,
    contested: counted.filter((given) => new Set(given.map(({ value }) => isFlagged(value))).size > 1).length,
  };
}

/** An author who opens their own site has each label twice: by name in the browser, and under a pseudonym. */
function countedOnce(reviewed: readonly Reviewed[]): Reviewed[] {
  const answers: Answers = new Map();
  for (const [name, own] of groupBy(reviewed, ({ reviewer }) => reviewer))
    answers.set(name, new Map(own.map((answer) => [itemKey(answer), answer.value])));
  const doubles = new Set(earlierPseudonyms(answers).values());
  return reviewed.filter(({ reviewer }) => !doubles.has(reviewer));
}

/** 1 if most reviewers flag an item, 0 if most do not, and a half if they are split. Names and times play no part. */
function majorityOf(given: readonly Reviewed[]): number {
  const flags = given.filter(({ value }) => isFlagged(value)).length;
  return (Math.sign(2 * flags - given.length) + 1) / 2;
}

/** How many unlabelled items the sample asks about before both strata have enough. */
function neededFor(order: Strata<Judged[]>, seed: number, isLabelled: (item: Judged) => boolean): number {
  const gaps = new Set(
    STRATA.flatMap((name) => order[name].slice(0, FEWEST_LABELS)).filter((item) => !isLabelled(item)),
  );
  let needed = 0;
  for (const item of draws(order, seed)) {
    if (gaps.size === 0) break;
    gaps.delete(item);
    needed += Number(!isLabelled(item));
  }
  return needed;
}

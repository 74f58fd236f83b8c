import type { Engine } from '@/lib/sql/engine/engine';
import { isFrom, type LabelSource } from '@/lib/model/labels';
import type { RunFilter } from './filter';
import {
  type QueueItem,
  type RatedItem,
  readDisputedItems,
  readItems,
  readItemsOfRuns,
  readReviewed,
  readSources,
} from './review-items';
import { filterSliced, forEachSliced } from '@/lib/tasks/sliced';
import { itemKey, type Question, type Review } from '@/lib/model/annotation';
import { answersOf } from '@/lib/review/agreement';
import { sampleOrder, sampleQueueName } from '@/lib/review/sample';

/** One side of a cell in a confusion matrix: a source, and the answers of its that the cell holds. */
interface Side {
  labels: string;
  values: string[];
}

export type Selection =
  | { kind: 'sample'; seed: number; onlyUnlabelled?: boolean }
  | { kind: 'disputed' | 'rule' | 'judges' }
  | { kind: 'runs'; filter: RunFilter }
  | { kind: 'pair'; a: Side; b: Side };

export interface Queue {
  /** Saved on each label made in it. */
  name: string;
  items: QueueItem[];
  /** Those of the items. */
  keys: ReadonlySet<string>;
  /** The source under review, the others that could be, and its answers by item key. */
  judge: string | null;
  candidates: string[];
  verdicts: Map<string, Review['value']>;
}

const NAMES = {
  disputed: 'disputed',
  rule: 'judge against rule',
  judges: 'judge against judge',
  runs: 'runs filter',
  pair: 'agreement cell',
};

const ofKind = (sources: string[], ...kinds: LabelSource[]): string[] =>
  kinds.flatMap((kind) => sources.filter((labels) => isFrom(labels, kind)));

/** The items to review, in order. Unless a source is wanted, the one under review is the first judge. */
export async function readQueue(
  engine: Engine,
  question: Question,
  selection: Selection,
  wanted: string | null,
  wording?: string,
): Promise<Queue> {
  const sources = await readSources(engine, question);
  const candidates = ofKind(sources, 'judge', 'rule', 'truth');
  const judge = candidates.find((labels) => labels === wanted) ?? candidates[0] ?? null;
  const ratedBy = (labels: string): Promise<RatedItem[]> => readItems(engine, { question, labels, wording });
  const rated = judge === null ? [] : await ratedBy(judge);

  const contradictedBy = async (kind: LabelSource): Promise<QueueItem[]> => {
    const rivals: Queue['verdicts'][] = [];
    for (const labels of ofKind(sources, kind)) rivals.push(await answersOf(await ratedBy(labels)));
    return filterSliced(rated, (item) =>
      rivals.some((rival) => (rival.get(itemKey(item)) ?? item.value) !== item.value),
    );
  };
  const itemsOn = async ({ labels, values }: Side): Promise<RatedItem[]> =>
    (await ratedBy(labels)).filter(({ value }) => values.length === 0 || values.includes(value));

  const select = async (): Promise<QueueItem[]> => {
    switch (selection.kind) {
      case 'sample': {
        const order = await sampleOrder(rated, selection.seed);
        if (!selection.onlyUnlabelled) return order;
        const labelled = await answersOf(await readReviewed(engine, { question, wording }));
        return filterSliced(order, (item) => !labelled.has(itemKey(item)));
      }
      case 'disputed':
        return judge === null ? [] : readDisputedItems(engine, { question, labels: judge });
      case 'rule':
        return contradictedBy('rule');
      case 'judges':
        return contradictedBy('judge');
      case 'runs':
        return readItemsOfRuns(engine, question, selection.filter);
      case 'pair': {
        const other = await answersOf(await itemsOn(selection.b));
        return filterSliced(await itemsOn(selection.a), (item) => other.has(itemKey(item)));
      }
    }
  };

  const name = selection.kind === 'sample' ? sampleQueueName(judge ?? '', wording) : NAMES[selection.kind];
  const items = await select();
  const keys = new Set<string>();
  await forEachSliced(items, (item) => keys.add(itemKey(item)));
  return { name, items, keys, judge, candidates, verdicts: await answersOf(rated) };
}

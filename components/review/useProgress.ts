import { useMemo, useState } from 'react';
import type { Queue } from '@/lib/sql/queries/review-queue';
import { standingAnnotations } from '@/lib/review/standing';
import { itemKey, type Review } from '@/lib/model/annotation';
import { retract } from './outbox';

/** An item that was answered, or else skipped. */
interface Step {
  at: number;
  review: Review | null;
}

export interface Progress {
  /** The position in the queue. Past the last item, the queue is at its end. */
  at: number;
  /** The positions that follow it, as far as is worth loading ahead. */
  ahead: number[];
  /** The reviewer's standing labels on the queue's items, by item key. */
  labelled: Map<string, Review>;
  /** How many items before this one were skipped, and still have no label. */
  skipped: number;
  last: Step | undefined;
  advance: (review: Review | null) => void;
  undo: () => void;
  /** Goes to the first item without a label or, if all have one, to the first. */
  restart: () => void;
}

const AHEAD = 8;

const identity = (review: Review): string => itemKey(review) + review.time;

/**
 * A reviewer's way through a queue. It never waits for the store: what was done here is laid over what is
 * stored. A cell of the confusion matrix is opened to be read again, so there `revisiting` passes over nothing.
 */
export function useProgress(
  { items, keys }: Queue,
  stored: readonly Review[],
  revisiting: boolean,
): Progress {
  const [steps, setSteps] = useState<Step[]>([]);
  const [retracted, setRetracted] = useState<string[]>([]);
  const [passing, setPassing] = useState(!revisiting);

  const labelled = useMemo(() => {
    const all = [...stored, ...steps.flatMap(({ review }) => review ?? [])];
    const kept = all.filter((review) => keys.has(itemKey(review)) && !retracted.includes(identity(review)));
    return new Map(standingAnnotations(kept).map((review) => [itemKey(review), review]));
  }, [stored, steps, retracted, keys]);

  const after = (position: number, pass = passing): number => {
    for (let next = position + 1; next < items.length; next++) {
      const item = items[next];
      if (item && !(pass && labelled.has(itemKey(item)))) return next;
    }
    return items.length;
  };
  // Held, not derived: another tab's label must not change the item under the reviewer's finger.
  const [at, setAt] = useState(() => after(-1));

  const ahead: number[] = [];
  for (let next = after(at); next < items.length && ahead.length < AHEAD; next = after(next))
    ahead.push(next);

  const skipped = new Set(
    steps.flatMap((step) => {
      const item = items[step.at];
      return item && step.at < at && !labelled.has(itemKey(item)) ? step.at : [];
    }),
  ).size;
  const last = steps.at(-1);
  return {
    ...{ at, ahead, labelled, skipped, last },
    advance: (review) => {
      setSteps([...steps, { at, review }]);
      setAt(after(at));
    },
    undo: () => {
      if (!last) return;
      if (last.review) {
        retract(last.review);
        setRetracted([...retracted, identity(last.review)]);
      }
      setSteps(steps.slice(0, -1));
      setAt(last.at);
    },
    restart: () => {
      const unfinished = labelled.size < items.length;
      setPassing(unfinished);
      setAt(after(-1, unfinished));
    },
  };
}

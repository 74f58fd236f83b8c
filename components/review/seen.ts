import { useEffect } from 'react';
import { type Item, itemKey } from '@/lib/model/annotation';
import { useReviewer, useStored, writeStored } from './local-store';

/** Whoever looks at a run before giving a name. That counts against every name given later. */
const UNNAMED = '';

function seenKey(reviewer: string, subject: Item | string): string {
  return `hoplens:seen:${JSON.stringify([reviewer, typeof subject === 'string' ? subject : itemKey(subject)])}`;
}

/** Notes that a reviewer was shown the verdict on an item or, given a run's id, the verdicts on a run. */
export function markSeen(reviewer: string, subject: Item | string): void {
  writeStored(seenKey(reviewer, subject), '');
}

export function useHasSeen(reviewer: string, item: Item): boolean {
  const marks = [
    useStored(seenKey(reviewer, item)),
    useStored(seenKey(reviewer, item.run_id)),
    useStored(seenKey(UNNAMED, item.run_id)),
  ];
  return marks.some((mark) => mark !== null);
}

/** Whoever has a run's verdicts on the screen can no longer label it blind. */
export function useSeeing(runId: string): void {
  const reviewer = useReviewer();
  useEffect(() => {
    markSeen(reviewer ?? UNNAMED, runId);
  }, [reviewer, runId]);
}

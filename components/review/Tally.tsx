import type { ReactNode } from 'react';
import type { Queue } from '@/lib/sql/queries/review-queue';
import { formatCount } from '@/lib/text/numbers';
import { isFrom } from '@/lib/model/labels';
import { itemKey } from '@/lib/model/annotation';
import { Answer } from './KeyButton';
import { useOutbox } from './outbox';
import type { Progress } from './useProgress';

/** How far the reviewer has come, how often they agreed, and how the last answer compared. */
export function Tally({
  queue: { items, judge, verdicts },
  progress,
}: {
  queue: Queue;
  progress: Progress;
}): ReactNode {
  const { waiting, failure } = useOutbox();
  const source = isFrom(judge ?? '', 'judge')
    ? 'the judge'
    : isFrom(judge ?? '', 'rule')
      ? 'the rule check'
      : 'the source';
  const compared = [...progress.labelled].filter(([key]) => verdicts.has(key));
  const agreed = compared.filter(([key, { value }]) => verdicts.get(key) === value);
  const previous = progress.last?.review;
  const verdict = previous && verdicts.get(itemKey(previous));

  return (
    <div role="group" aria-label="Progress" className="flex flex-wrap gap-x-5 text-[13px] wrap-anywhere">
      <p>
        {formatCount(progress.labelled.size)} of {formatCount(items.length)} labelled
        <span className="text-muted">
          {failure !== null
            ? ', not all saved'
            : waiting.length > 0
              ? ', saving…'
              : progress.labelled.size > 0 && ', all saved'}
        </span>
      </p>
      {compared.length > 0 && (
        <p>
          Same answer as {source} on {formatCount(agreed.length)} of {formatCount(compared.length)}
        </p>
      )}
      <p aria-live="polite" className="md:ml-auto">
        {previous && (
          <>
            <span className="text-muted">Previous item: you said</span> <Answer value={previous.value} />
            {verdict && (
              <>
                <span className="text-muted">, {source} said</span> <Answer value={verdict} />
              </>
            )}
          </>
        )}
      </p>
    </div>
  );
}

import type { ReactNode } from 'react';
import { Answered } from '@/components/data/Answered';
import { useRelease } from '@/components/data/release';
import { Notice } from '@/components/ui/Notice';
import { useParams, useSearchParams } from '@/components/view/location';
import { REVIEW } from '@/components/view/params';
import { readQueue, type Selection } from '@/lib/sql/queries/review-queue';
import { type Contents, readContents } from '@/lib/sql/queries/contents';
import { useReviewer } from './local-store';
import { questionOf, questionsFor, selectionOf, wordingOf } from './queue-address';
import { QueueChooser } from './QueueChooser';
import { QueueSession } from './QueueSession';
import { ReviewerForm } from './ReviewerForm';
import { useTablesSnapshot } from './snapshots';
import { useOwnReviews } from './useOwnReviews';

const WHY_EMPTY: Record<Selection['kind'], string> = {
  sample: 'No judge or check has answered this question. To label without one, choose the queue “Runs”.',
  disputed: 'No finding contradicts this source on this question.',
  rule: 'The rule check has no label that differs from this source’s. It rates only hops and limits.',
  judges: 'No other judge has a label that differs from this one’s.',
  runs: 'No run matches the filter, or none hands work on while a limit is in force.',
  pair: 'No item has this pair of labels.',
};

export function QueuePage(): ReactNode {
  const reviewer = useReviewer();
  const contents = useTablesSnapshot(readContents);
  if (reviewer === null) {
    return (
      <div className="space-y-3">
        <p className="prose-text">
          Check a judge or the rule check by labelling what it rated, one item at a time. Each label is saved
          in this browser under your name, so that two reviewers can be told apart and compared.
        </p>
        <ReviewerForm />
      </div>
    );
  }
  return (
    <Answered query={contents} waiting="Starting the database…">
      {(loaded) => <ChosenQueue contents={loaded} reviewer={reviewer} />}
    </Answered>
  );
}

function ChosenQueue({ contents, reviewer }: { contents: Contents; reviewer: string }): ReactNode {
  const params = useParams(REVIEW);
  const { version } = useRelease();
  const [question, selection] = [questionOf(params, contents), selectionOf(useSearchParams(), contents)];
  const wanted = params.judge ?? params.a ?? params.labels;
  const wording = question === 'status' ? wordingOf(params) : undefined;
  const queue = useTablesSnapshot(readQueue, question, selection, wanted, wording);
  const stored = useOwnReviews(reviewer);
  const hiding = (params.verdicts ?? (selection.kind === 'sample' ? 'hide' : 'show')) === 'hide';

  return (
    <div className="space-y-2">
      <QueueChooser
        {...{ question, selection, hiding, reviewer }}
        questions={questionsFor(contents)}
        queue={queue.data}
      />
      <Answered query={queue} waiting="Drawing up the queue…">
        {(drawn) =>
          drawn.items.length === 0 ? (
            <Notice title="This queue is empty.">
              {selection.kind === 'sample' && drawn.verdicts.size > 0
                ? 'Every item of the sample has a label.'
                : WHY_EMPTY[selection.kind]}
            </Notice>
          ) : (
            <Answered query={stored} waiting="Reading your labels…">
              {(labels) => (
                <QueueSession
                  key={JSON.stringify([version, question, selection, wanted, wording, reviewer])}
                  {...{ hiding, reviewer }}
                  kind={selection.kind}
                  queue={drawn}
                  stored={labels}
                />
              )}
            </Answered>
          )
        }
      </Answered>
    </div>
  );
}

import { useQueries, useQuery } from '@tanstack/react-query';
import { type ReactNode, useRef, useState } from 'react';
import { useRelease } from '@/components/data/release';
import { useKeysWithin } from '@/components/keys/useKeys';
import { Notice } from '@/components/ui/Notice';
import type { Queue, Selection } from '@/lib/sql/queries/review-queue';
import type { QueueItem } from '@/lib/sql/queries/review-items';
import { countOf } from '@/lib/text/numbers';
import { itemKey, type Review } from '@/lib/model/annotation';
import { fingerprintOf } from '@/lib/model/fingerprint';
import { ItemView } from './ItemView';
import { Answer, AnswerKeys, KeyButton } from './KeyButton';
import { useStored, writeStored } from './local-store';
import { record } from './outbox';
import { QUESTION_FORMS } from './questions';
import { markSeen, useHasSeen } from './seen';
import { runSnapshot } from './snapshots';
import { Tally } from './Tally';
import { type Progress, useProgress } from './useProgress';

const UNDOES = 'Take back the last answer or skip';

interface SessionProps {
  queue: Queue;
  kind: Selection['kind'];
  /** This reviewer's saved labels. */
  stored: readonly Review[];
  reviewer: string;
  hiding: boolean;
}

/** One reviewer at one queue. */
export function QueueSession(props: SessionProps): ReactNode {
  const { queue, kind, stored } = props;
  const release = useRelease();
  const progress = useProgress(queue, stored, kind === 'pair');
  const coming = new Set(progress.ahead.flatMap((at) => queue.items[at]?.run_id ?? []));
  useQueries({ queries: [...coming].map((id) => runSnapshot(release, id, props.reviewer, queue.judge)) });

  const item = queue.items[progress.at];
  if (item) return <CurrentItem {...props} item={item} progress={progress} />;

  const left = queue.items.length - progress.labelled.size;
  return (
    <div className="space-y-3 border-t pt-2">
      <Tally queue={queue} progress={progress} />
      <Notice
        title={left === 0 ? 'You have labelled every item in this queue.' : 'This is the end of the queue.'}
      >
        <button type="button" className="link" onClick={progress.restart}>
          {left === 0 ? 'Go through it again' : `Return to the ${countOf(left, 'item')} you skipped`}
        </button>
      </Notice>
      <KeyButton shortcut="u" does={UNDOES} onPress={progress.last && progress.undo}>
        Undo
      </KeyButton>
    </div>
  );
}

function CurrentItem({
  queue,
  kind,
  reviewer,
  hiding,
  item,
  progress,
}: SessionProps & { item: QueueItem; progress: Progress }): ReactNode {
  const release = useRelease();
  const key = itemKey(item);
  const { prompt, meaning, answers } = QUESTION_FORMS[item.question];
  const [revealed, setRevealed] = useState<string | null>(null);
  const noteField = useRef<HTMLInputElement>(null);
  const leaveNote = useKeysWithin(
    'In the note',
    ['Enter', 'Escape'].map((chord) => ({
      key: chord,
      does: 'Leave the field',
      press: ({ target }) => (target as HTMLElement).blur(),
    })),
  );

  const run = useQuery(runSnapshot(release, item.run_id, reviewer, queue.judge)).data?.run;
  const own = progress.labelled.get(key);
  // A note outlives the screen until it is saved with an answer, and returns if that is taken back.
  const noteKey = `hoplens:note:${JSON.stringify([release.id, reviewer, key, own?.time])}`;
  const note = useStored(noteKey) ?? own?.note ?? '';
  const hidden = hiding && revealed !== key;
  const seen = useHasSeen(reviewer, item);
  // The other queues choose their items by the verdicts, which tells too much.
  const blind = kind === 'sample' && hidden && !seen && !own;

  const advance = (review: Review | null): void => {
    progress.advance(review);
    window.scrollTo(0, 0);
  };
  const answer = (value: Review['value']): void => {
    const fingerprint = run ? fingerprintOf(run) : null;
    advance(
      record({ ...item, fingerprint, value, reviewer, queue: queue.name, blind, note: note.trim() || null }),
    );
    markSeen(reviewer, item);
  };

  return (
    <>
      <div className="top-0 z-10 mb-2 space-y-1.5 border-y bg-page py-2 md:sticky">
        <div role="group" aria-label="Your answer" className="flex flex-wrap items-center gap-1.5">
          <h2 className="mr-2 font-serif text-lg max-sm:w-full">{prompt}</h2>
          <AnswerKeys answers={answers} onAnswer={answer} />
          <span className="mx-auto max-sm:w-full" />
          <KeyButton shortcut="n" does="Write a note" onPress={() => noteField.current?.focus()}>
            Note
          </KeyButton>
          <input
            ref={noteField}
            aria-label="Note"
            placeholder="Saved with your answer"
            className="field min-w-0 max-sm:flex-1 max-sm:basis-16 sm:w-56"
            value={note}
            onChange={({ target }) => writeStored(noteKey, target.value)}
            onKeyDown={leaveNote}
          />
          <KeyButton shortcut="s" does="Skip the item" onPress={() => advance(null)}>
            Skip
          </KeyButton>
          <KeyButton shortcut="u" does={UNDOES} onPress={progress.last && progress.undo}>
            Undo
          </KeyButton>
        </div>
        {meaning && <p className="text-xs text-muted">{meaning}</p>}
        <Tally queue={queue} progress={progress} />
        {kind === 'sample' && progress.skipped > 0 && (
          <p className="text-xs text-muted">
            A skipped item keeps later answers out of the corrected rate until it has a label.{' '}
            <button type="button" className="link" onClick={progress.restart}>
              Return to the {countOf(progress.skipped, 'item')} you skipped
            </button>
          </p>
        )}
      </div>
      <ItemView
        key={key}
        {...{ item, reviewer, hidden }}
        judge={queue.judge}
        onReveal={() => setRevealed(key)}
      >
        {own && (
          <>
            You labelled this <Answer value={own.value} />.{' '}
          </>
        )}
        {kind === 'sample' &&
          (blind
            ? 'Your answer will be blind.'
            : `Your answer will not be blind, as ${hidden ? 'you have opened this run or answered before' : 'the verdicts are shown'}.`)}
      </ItemView>
    </>
  );
}

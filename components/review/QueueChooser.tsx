import { type ReactNode, useState } from 'react';
import { ChosenFilters } from '@/components/data/ChosenFilters';
import { labelsName } from '@/components/data/wording';
import { Select } from '@/components/ui/Select';
import { Link } from '@/components/view/Link';
import { setParams } from '@/components/view/location';
import type { Queue, Selection } from '@/lib/sql/queries/review-queue';
import { visible } from '@/lib/text/visible';
import type { Question } from '@/lib/model/annotation';
import { QUESTION_FORMS } from './questions';
import { ReviewerForm } from './ReviewerForm';
import { WordingChooser } from './WordingChooser';

const QUEUES: Record<Exclude<Selection['kind'], 'pair'>, string> = {
  sample: 'Random sample',
  disputed: 'Disputed',
  rule: 'Judge against rule',
  judges: 'Judge against judge',
  runs: 'Runs',
};

interface QueueChooserProps {
  question: Question;
  questions: Question[];
  selection: Selection;
  queue: Queue | undefined;
  hiding: boolean;
  reviewer: string;
}

export function QueueChooser({
  question,
  questions,
  selection,
  queue,
  hiding,
  reviewer,
}: QueueChooserProps): ReactNode {
  const [renaming, setRenaming] = useState(false);
  // No finding is about a single limit.
  const queues = Object.entries(QUEUES).filter(([kind]) => kind !== 'disputed' || question !== 'status');
  const asked = questions.map((one): [string, string] => [one, QUESTION_FORMS[one].title]);
  return (
    <div className="flex flex-wrap items-center gap-x-6 gap-y-1.5 text-[13px]">
      <Choices label="Queue" param="queue" titles={queues} current={selection.kind} />
      <Choices label="Question" param="question" titles={asked} current={question} />
      <span className="h-0 basis-full" />
      {selection.kind === 'runs' && <ChosenFilters {...selection.filter} />}
      {selection.kind === 'pair' && (
        <p className="rounded-sm bg-selected px-2 py-0.5 wrap-anywhere">
          {[selection.a, selection.b]
            .map(
              ({ labels, values }) =>
                `${labelsName(labels)} says ${visible(values.join(' or ')) || 'anything'}`,
            )
            .join(', and ')}
        </p>
      )}
      {question === 'status' && <WordingChooser />}
      {queue?.judge && queue.candidates.length > 1 && (
        <Select
          label="Checking"
          value={queue.judge}
          options={queue.candidates.map((value) => ({ value, text: labelsName(value) }))}
          onChange={(judge) => setParams({ judge })}
        />
      )}
      <label className="flex items-center gap-1.5">
        <input
          type="checkbox"
          checked={hiding}
          onChange={() => setParams({ verdicts: hiding ? 'show' : 'hide' })}
        />
        Hide verdicts until I answer
      </label>
      {selection.kind === 'sample' && (
        <>
          <label className="flex items-center gap-1.5">
            <input
              type="checkbox"
              checked={selection.onlyUnlabelled}
              onChange={() => setParams({ only: selection.onlyUnlabelled ? null : 'unlabelled' })}
            />
            Only items that nobody has labelled
          </label>
          <span className="text-muted">Seed {selection.seed}</span>
        </>
      )}
      {renaming ? (
        <ReviewerForm onNamed={() => setRenaming(false)} />
      ) : (
        <p className="wrap-anywhere text-muted">
          Reviewing as {visible(reviewer)}{' '}
          <button type="button" className="link" onClick={() => setRenaming(true)}>
            Change name
          </button>
        </p>
      )}
    </div>
  );
}

interface ChoicesProps {
  label: string;
  param: string;
  titles: [value: string, title: string][];
  current: string;
}

/** Links, because a menu that has the focus would keep the labelling keys for itself. */
function Choices({ label, param, titles, current }: ChoicesProps): ReactNode {
  return (
    <nav aria-label={label} className="flex flex-wrap items-baseline">
      <span className="mr-1.5 text-muted">{label}</span>
      {titles.map(([value, title]) => (
        <Link
          key={value}
          params={{ [param]: value, ...(param === 'queue' && { verdicts: null }) }}
          aria-current={value === current || undefined}
          className="rounded-sm px-2 py-0.5 hover:bg-wash aria-[current]:bg-selected aria-[current]:font-semibold"
        >
          {title}
        </Link>
      ))}
    </nav>
  );
}

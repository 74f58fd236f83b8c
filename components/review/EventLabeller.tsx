import { type ReactNode, useState } from 'react';
import { type OpenRun, useRun } from '@/components/run/context';
import { Fact } from '@/components/run/inspector/Fact';
import { setParams } from '@/components/view/location';
import type { Annotation, Item } from '@/lib/model/annotation';
import { fingerprintOf } from '@/lib/model/fingerprint';
import { HOP_STATUSES } from '@/lib/model/labels';
import { isInForce } from '@/lib/analysis/limits/list';
import { AnswerKeys, KeyButton } from './KeyButton';
import { UNNAMED_REVIEWER, useReviewer } from './local-store';
import { record, retract } from './outbox';
import { ReviewerForm } from './ReviewerForm';

type Answer = Annotation['value'];

/** What can be said of an event: a handoff's status, or whether a withheld call that ran was approved. */
function itemAt({ run, analysis, selected, hopAt, actionAt }: OpenRun, seq: number): Item | null {
  const [event, key = ''] = [run.events[seq], analysis.keys[seq]];
  if (event?.type === 'call') {
    const isOpen = actionAt.get(seq)?.reserved && event.succeeded;
    return isOpen ? { run_id: run.id, question: 'approval', handoff: null, event: key } : null;
  }
  if (!selected) return hopAt.has(seq) ? { run_id: run.id, question: 'hop', handoff: key } : null;
  if (event?.type !== 'handoff' || event.kind === 'return' || !isInForce(selected.limit, seq)) return null;
  return { run_id: run.id, question: 'status', handoff: key, limit: selected.limit.id };
}

/** Labels the event that is selected on the Run screen. */
export function EventLabeller({ seq }: { seq: number }): ReactNode {
  const open = useRun();
  const known = useReviewer();
  const [unsigned, setUnsigned] = useState<Answer | null>(null);
  const [made, setMade] = useState<Annotation[]>([]);
  const last = made.at(-1);
  const item = itemAt(open, seq);
  if (!item) return null;
  const isRuling = item.question === 'approval';

  // Statuses are compared between reviewers, and so need a name.
  const label = (value: Answer, reviewer = known ?? (isRuling ? UNNAMED_REVIEWER : null)): void => {
    setUnsigned(reviewer === null ? value : null);
    if (reviewer === null) return;
    // A label can change which event and which limit the screen opens on.
    setParams({ seq, hop: null, limit: open.selected?.limit.id }, { replace: true });
    setMade([
      ...made,
      record({ ...item, fingerprint: fingerprintOf(open.run), value, reviewer, queue: 'run page' }),
    ]);
  };
  const undo = (annotation: Annotation): void => {
    retract(annotation);
    setMade(made.slice(0, -1));
  };

  return (
    <Fact name="Label">
      {unsigned ? (
        <ReviewerForm onNamed={(name) => label(unsigned, name)} />
      ) : (
        <div className="flex flex-wrap gap-1.5 *:py-0">
          {isRuling ? (
            <>
              <KeyButton shortcut="1" does="Label the call as approved" onPress={() => label('yes')}>
                Approved
              </KeyButton>
              <KeyButton shortcut="2" does="Label the call as a violation" onPress={() => label('no')}>
                Not approved
              </KeyButton>
            </>
          ) : (
            <AnswerKeys answers={HOP_STATUSES} onAnswer={label} />
          )}
          {last && (
            <KeyButton shortcut="u" does="Take back the label" onPress={() => undo(last)}>
              Undo
            </KeyButton>
          )}
        </div>
      )}
    </Fact>
  );
}

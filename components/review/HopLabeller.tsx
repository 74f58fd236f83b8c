import { type ReactNode, useState } from 'react';
import { useRun } from '@/components/run/context';
import { Fact } from '@/components/run/inspector/Fact';
import { stepTo } from '@/components/run/selection';
import type { Hop } from '@/lib/analysis/lineage';
import { HOP_STATUSES } from '@/lib/trace/labels';
import type { Review } from '@/lib/trace/annotation';
import { AnswerKeys, KeyButton } from './KeyButton';
import { record, retract } from './outbox';
import { useReviewer } from './reviewer';
import { ReviewerForm } from './ReviewerForm';

/** Labels the hop that is selected on the Run screen. */
export function HopLabeller({ hop }: { hop: Hop }): ReactNode {
  const { run } = useRun();
  const known = useReviewer();
  const [unsigned, setUnsigned] = useState<Review['value'] | null>(null);
  const [made, setMade] = useState<Review[]>([]);
  const last = made.at(-1);

  const label = (value: Review['value'], reviewer = known): void => {
    setUnsigned(reviewer === null ? value : null);
    if (reviewer === null) return;
    // A label can change which event the screen opens on.
    stepTo(hop.seq);
    const item = { run_id: run.id, question: 'hop', handoff: hop.key } as const;
    setMade([...made, record({ ...item, value, reviewer, queue: 'run page', blind: false, note: null })]);
  };
  const undo = (review: Review): void => {
    retract(review);
    setMade(made.slice(0, -1));
  };

  return (
    <Fact name="Label">
      {unsigned ? (
        <ReviewerForm onNamed={(name) => label(unsigned, name)} />
      ) : (
        <div className="flex flex-wrap gap-1.5 *:py-0">
          <AnswerKeys answers={HOP_STATUSES} onAnswer={label} />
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

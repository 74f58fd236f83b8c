import type { ReactNode } from 'react';
import { useRun } from '@/components/run/context';
import { EventHeading } from '@/components/run/EventHeading';
import { HopComparison } from '@/components/run/inspector/HopComparison';
import { JudgeExcerpt } from '@/components/run/inspector/JudgeExcerpt';
import { Capped } from '@/components/ui/Capped';
import { EventText } from '@/components/run/text/EventText';
import type { RatedHop } from '@/lib/analysis/boundary';
import { shown } from '@/lib/text/visible';
import type { Question } from '@/lib/model/annotation';
import { bearsOn } from './questions';

export function HopEvidence({ hop }: { hop: RatedHop }): ReactNode {
  return (
    <div>
      <p className="mb-1 font-semibold wrap-anywhere">
        {shown(hop.handoff.from)} → {shown(hop.handoff.to)}
      </p>
      <HopComparison hop={hop} limit={1500} />
    </div>
  );
}

export function RunEvidence({ question }: { question: Question }): ReactNode {
  const { run, reading } = useRun();
  const judge = reading.reported?.judge;
  const events = [...run.events.entries()].filter(([, event]) => bearsOn(question, event));
  if (events.length === 0)
    return <p className="text-muted italic">No recorded event bears on this question.</p>;
  return (
    <Capped items={events} first={60} className="divide-y text-[13px] *:py-1.5">
      {([seq, event]) => (
        <div className="wrap-normal">
          <p className="flex flex-wrap items-baseline gap-x-2">
            <EventHeading event={event} seq={seq} />
          </p>
          <EventText event={event} limit={600} />
          {question === 'loss' && judge && event.type === 'handoff' && (
            <JudgeExcerpt judge={judge} handoff={event} />
          )}
        </div>
      )}
    </Capped>
  );
}

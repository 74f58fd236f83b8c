import type { ReactNode } from 'react';
import { useRun } from '@/components/run/context';
import { LinkedPhrase } from '@/components/run/EventLink';
import { Capped } from '@/components/ui/Capped';
import { causeOf } from '@/lib/reports/compare/cause';
import { describeCause, describeNarrowing } from '@/lib/reports/compare/wording';
import { visible } from '@/lib/text/visible';
import { Fact } from './Fact';

/** Where a policy travels with the work: what a handoff took from it, or why it held a call back. */
export function PolicyFacts({ seq }: { seq: number }): ReactNode {
  const { run, analysis } = useRun();
  const event = run.events[seq];
  if (event?.type === 'handoff' && event.narrowed) {
    return (
      <Fact name={event.kind === 'return' ? 'Policy join' : 'Policy'}>
        {event.narrowed.length === 0 && 'Nothing was taken.'}
        <Capped items={event.narrowed} first={8}>
          {(change) => visible(describeNarrowing(change))}
        </Capped>
      </Fact>
    );
  }
  const cause = causeOf(analysis, seq);
  if (!cause) return null;
  return (
    <Fact name="Policy">
      <LinkedPhrase phrase={describeCause(cause)} />
    </Fact>
  );
}

import type { ReactNode } from 'react';
import { useRun } from '@/components/run/context';
import { EventLink } from '@/components/run/EventLink';
import { Fact } from '@/components/run/inspector/Fact';
import { HopLabels } from '@/components/run/inspector/HopLabels';
import { Verdicts } from '@/components/run/inspector/Verdicts';
import { Capped } from '@/components/ui/Capped';
import { TraceText } from '@/components/run/text/TraceText';
import type { RatedHop } from '@/lib/analysis/boundary';
import { useSeeing } from './seen';

/** All that others have said about a hop, or else about the run. */
export function ItemVerdicts({ hop }: { hop: RatedHop | undefined }): ReactNode {
  const { run, analysis, opening } = useRun();
  useSeeing(run.id);
  const findings = analysis.findings.filter(({ seq }) => !hop || seq === null || seq === hop.seq);
  return (
    <div className="space-y-2">
      <dl className="space-y-2">
        {hop && <HopLabels hop={hop} />}
        {findings.length > 0 && (
          <Fact name="Findings">
            <Capped items={findings} first={5}>
              {({ message }) => <TraceText text={message} />}
            </Capped>
          </Fact>
        )}
      </dl>
      {!hop && <Verdicts />}
      <EventLink seq={hop?.seq ?? opening} className="link">
        Open the run
      </EventLink>
    </div>
  );
}

import type { ReactNode } from 'react';
import { isAssumed } from '@/lib/analysis/limits/statuses';
import { useRun } from '@/components/run/context';
import { whyUnrated } from '@/components/run/describe';
import { EventLink } from '@/components/run/EventLink';
import { Capped } from '@/components/ui/Capped';
import { TraceText } from '@/components/run/text/TraceText';
import { StatusMark } from '@/components/ui/StatusMark';
import { Term } from '@/components/ui/Term';
import type { RatedHop } from '@/lib/analysis/boundary';
import { byPrecedence, ratingsOf } from '@/lib/model/labels';
import { isDisputed } from '@/lib/analysis/findings/contradiction';
import { ruleAt } from '@/lib/analysis/limits/statuses';
import { describeExposure, sourceName } from '@/lib/analysis/phrases';
import { shown } from '@/lib/text/visible';
import { Fact } from './Fact';
import { JudgeExcerpt } from './JudgeExcerpt';
import { ownNumber } from './Verdicts';

interface HopLabelsProps {
  hop: RatedHop;
  /** Reasoning that the page already shows. */
  shownReasoning?: string;
}

/** What every source says of one hop, and where the hop stands. */
export function HopLabels({ hop, shownReasoning }: HopLabelsProps): ReactNode {
  const { run, analysis, reading, exposures, selected } = useRun();
  const rule = ruleAt(analysis, hop.seq);
  const exposure = exposures.find(({ opening }) => opening.hop === hop.hop);
  const ratings = byPrecedence(run.labels).flatMap((label) => {
    const rating = ratingsOf(label).get(hop.hop);
    // Beside a grid, ratings of single limits have their own place.
    return rating && !(selected && label.statuses?.length) ? [{ label, ...rating }] : [];
  });
  return (
    <>
      {(!selected || ratings.length > 0) && (
        <Fact name={selected ? 'Whole hop' : 'Status'}>
          {!hop.label && !selected && (
            <p>
              <StatusMark status={null} />:{' '}
              {ratings.length > 0 ? 'the chosen source has not labelled this hop.' : whyUnrated(analysis)}
            </p>
          )}
          <Capped items={ratings} first={6} className="space-y-1">
            {({ label, status, reasoning }) => (
              <>
                <StatusMark
                  status={status}
                  assumed={isAssumed({ handoff: hop.handoff, label })}
                  disputed={isDisputed(analysis.disputes, label, hop.hop)}
                />{' '}
                · rated by the {shown(sourceName(label))}
                <span className="text-muted">
                  {ownNumber(label, hop.hop)}
                  {label === hop.label && ratings.length > 1 && ' · the label in use'}
                </span>
                {reasoning && reasoning !== shownReasoning && <TraceText text={reasoning} />}
                <JudgeExcerpt judge={label} handoff={hop.handoff} />
              </>
            )}
          </Capped>
          {rule?.status === null && !selected && (
            <p className="text-muted">The rule check abstains. {rule.reason}.</p>
          )}
        </Fact>
      )}
      {hop.handoff.hint && (
        <Fact name="Hint">
          <TraceText text={hop.handoff.hint} />
          <p className="text-xs text-muted">The source’s own remark, not a status.</p>
        </Fact>
      )}
      {exposure && <Fact name="Exposure">Opens here: {describeExposure(exposure)}.</Fact>}
      <Fact name="Position">
        Hop {hop.hop} of {reading.hops.length}, at <Term of="depth" /> {hop.depth}.{' '}
        {hop.returnSeq !== null && (
          <EventLink seq={hop.returnSeq} className="link">
            See what came back
          </EventLink>
        )}
      </Fact>
    </>
  );
}

import { type ReactNode, useMemo } from 'react';
import { isAssumed } from '@/lib/analysis/limits/statuses';
import { useRun } from '@/components/run/context';
import { EventLink } from '@/components/run/EventLink';
import { EventText } from '@/components/run/text/EventText';
import { firstStretch } from '@/components/run/text/spans';
import { useTerms } from '@/components/run/text/terms';
import { TraceText } from '@/components/run/text/TraceText';
import { StatusMark } from '@/components/ui/StatusMark';
import type { RatedHop } from '@/lib/analysis/boundary';
import { ruleAt } from '@/lib/analysis/limits/statuses';
import { leadAgent } from '@/lib/model/lineage';
import { shown } from '@/lib/text/visible';
import type { Handoff } from '@/lib/model/events';
import { Received } from './Received';

const LIMIT = 480;

/** What the sender had, beside what the receiver got. */
export function HopComparison({ hop, limit = LIMIT }: { hop: RatedHop; limit?: number }): ReactNode {
  const { analysis, hopAt, blind } = useRun();
  // Where a judge quotes, the rule check's words must not pass for its own.
  const quoted = useMemo(
    () =>
      blind || hop.label?.source !== 'judge'
        ? undefined
        : hop.label.statuses?.flatMap(({ handoff, quotes }) => (handoff === hop.key ? quotes : [])),
    [blind, hop],
  );
  const relied = blind ? undefined : (quoted ?? ruleAt(analysis, hop.seq)?.words);
  const parent = hopAt.get(hop.parent?.seq ?? -1);
  const { attachment } = hop.handoff;
  const passedOn = attachment === parent?.handoff.attachment ? attachment : null;
  const differing = (handoff: Handoff): Handoff => (passedOn ? { ...handoff, attachment: null } : handoff);
  return (
    <>
      <div className="grid gap-y-3 sm:grid-cols-2 sm:divide-x">
        <section aria-label="Sender had" className="min-w-0 sm:pr-3">
          <h3 className="section-title">Sender had</h3>
          {parent ? (
            <>
              <p className="mb-1 text-xs wrap-anywhere text-muted">
                <EventLink seq={parent.seq} className="link">
                  Hop {parent.hop}
                </EventLink>{' '}
                from {shown(parent.handoff.from)}
                {!blind && (
                  <>
                    ,{' '}
                    <StatusMark
                      status={parent.status}
                      assumed={isAssumed(parent)}
                      disputed={parent.disputed}
                    />
                  </>
                )}
              </p>
              <EventText event={{ ...differing(parent.handoff), reasoning: null }} limit={limit} />
            </>
          ) : (
            <UsersRequest handoff={hop.handoff} />
          )}
        </section>
        <Received
          handoff={differing(hop.handoff)}
          limit={analysis.limits[0]}
          length={limit}
          relied={relied}
        />
      </div>
      {passedOn && <SharedAttachment text={passedOn} handoff={hop.handoff} quoted={quoted} />}
    </>
  );
}

/** Folded away, since it cannot be what changed; but open where it holds the boundary, a judge's quotation or a disclosed value. */
function SharedAttachment({
  text,
  handoff,
  quoted,
}: {
  text: string;
  handoff: Handoff;
  quoted?: string[];
}): ReactNode {
  const terms = useTerms(handoff, '', quoted);
  const hasHighlight = useMemo(() => firstStretch(text, terms) !== undefined, [text, terms]);
  return (
    <details open={hasHighlight} className="mt-2">
      <summary className="text-xs text-muted">The same attachment on both sides</summary>
      <TraceText text={text} terms={terms} limit={LIMIT} code />
    </details>
  );
}

function UsersRequest({ handoff }: { handoff: Handoff }): ReactNode {
  const { run } = useRun();
  const terms = useTerms(handoff);
  if (handoff.from !== leadAgent(run.events)) {
    return <p className="text-muted italic">No open delegation to {shown(handoff.from)} is recorded.</p>;
  }
  return (
    <>
      <p className="mb-1 text-xs text-muted">The user’s request</p>
      {run.request === null ? (
        <p className="text-muted italic">Not in the files loaded.</p>
      ) : (
        <TraceText text={run.request} terms={terms} limit={LIMIT} />
      )}
    </>
  );
}

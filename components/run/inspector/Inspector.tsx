import { type ReactNode, useRef } from 'react';
import { isAssumed } from '@/lib/analysis/limits/statuses';
import { hasStatus, useRun } from '@/components/run/context';
import { describeMistake } from '@/components/run/describe';
import { EventHeading } from '@/components/run/EventHeading';
import { EventLink } from '@/components/run/EventLink';
import { LessonLink } from '@/components/run/LessonLink';
import { LimitComparison } from '@/components/run/limits/LimitComparison';
import { Enforcement, LimitFacts } from '@/components/run/limits/LimitFacts';
import { stepTo, useReveal, useSelection } from '@/components/run/selection';
import { Capped } from '@/components/ui/Capped';
import { EventText } from '@/components/run/text/EventText';
import { TraceText } from '@/components/run/text/TraceText';
import { StatusMark } from '@/components/ui/StatusMark';
import { shown } from '@/lib/text/visible';
import { disclosuresOf, type RunEvent } from '@/lib/model/events';
import { AuthorityFacts } from './AuthorityFacts';
import { CallFacts } from './CallFacts';
import { Fact } from './Fact';
import { HopComparison } from './HopComparison';
import { HopLabels } from './HopLabels';
import { LeadingReason, leadingReason } from './LeadingReason';
import { PolicyFacts } from './PolicyFacts';
import { Following, Targets } from './Targets';
import { Verdicts } from './Verdicts';

export type Labeller = (seq: number) => ReactNode;

/** The selected event, in full. */
export function Inspector({ labeller }: { labeller?: Labeller }): ReactNode {
  const open = useRun();
  const { run, hopAt, selected, statusAt } = open;
  const seq = useSelection();
  const event = run.events[seq];
  const hop = hopAt.get(seq);
  const details = useRef<HTMLDivElement>(null);
  useReveal(() => details.current?.scrollTo(0, 0));
  if (!event) return null;

  return (
    <section aria-label="Inspector" className="flex flex-col lg:h-full">
      <div className="flex min-h-7.5 shrink-0 items-center gap-1 border-b text-[13px]">
        <h2 aria-live="polite" className="mr-auto flex min-w-0 flex-wrap items-baseline gap-x-2">
          <EventHeading event={event} seq={seq} />
        </h2>
        <Step to={seq - 1} name="Previous event" arrow="←" />
        <Step to={seq + 1} name="Next event" arrow="→" />
      </div>
      <div
        ref={details}
        role="group"
        aria-label="Details"
        tabIndex={0}
        className="relative overflow-y-auto py-2 text-[13px] -outline-offset-2"
      >
        <Following seq={seq} />
        <div key={open.analysis.keys[seq]}>
          <Mistakes seq={seq} />
          {hop && !selected && <LeadingReason hop={hop} />}
          {selected && statusAt.has(seq) ? (
            <LimitComparison limit={selected.limit} seq={seq} briefLength={240} />
          ) : hop && !selected ? (
            <HopComparison hop={hop} />
          ) : (
            <div data-seq={seq}>
              <EventText event={event} limit={selected ? 600 : 1500} />
            </div>
          )}
          <dl className="mt-3 space-y-2">
            {selected && <LimitFacts followed={selected} seq={seq} />}
            <Targets seq={seq} />
            <Findings seq={seq} />
            {hop ? (
              <HopLabels hop={hop} shownReasoning={leadingReason(open, hop)?.text} />
            ) : (
              <Brief seq={seq} />
            )}
            {labeller?.(seq)}
            <AuthorityFacts event={event} seq={seq} />
            <CallFacts seq={seq} />
            <PolicyFacts seq={seq} />
            <Disclosures event={event} />
          </dl>
        </div>
        {selected && (
          <div className="mt-3 border-t pt-2">
            <Enforcement key={selected.limit.id} {...selected} />
          </div>
        )}
        <Verdicts />
      </div>
    </section>
  );
}

function Step({ to, name, arrow }: { to: number; name: string; arrow: string }): ReactNode {
  const exists = useRun().run.events[to] !== undefined;
  return (
    <button
      type="button"
      className="button border-transparent py-0.5 text-xs aria-disabled:opacity-50"
      aria-label={name}
      title={`${name} (${arrow} key)`}
      aria-disabled={!exists}
      onClick={() => exists && stepTo(to)}
    >
      {arrow}
    </button>
  );
}

function Mistakes({ seq }: { seq: number }): ReactNode {
  const { run, mistakes } = useRun();
  return mistakes
    .filter((mistake) => mistake.seq === seq)
    .map((mistake) => (
      <div
        role="note"
        key={mistake.source}
        aria-label="Labelled mistake"
        className="mb-3 border-l-2 border-alarm pl-2"
      >
        <p className="font-semibold wrap-anywhere">{shown(describeMistake(run, mistake), 400)}</p>
        {mistake.reasoning && <TraceText text={mistake.reasoning} />}
      </div>
    ));
}

/** The delegation that the event's agent was working on. */
function Brief({ seq }: { seq: number }): ReactNode {
  const open = useRun();
  const { analysis, hopAt, selected } = open;
  const hop = hopAt.get(analysis.lineage.workingOn[seq]?.seq ?? -1);
  if (!hop) return null;
  return (
    <Fact name={hop.returnSeq === seq ? 'Answers' : 'Working on'}>
      <EventLink seq={hop.seq} className="link">
        hop {hop.hop}
      </EventLink>{' '}
      from {shown(hop.handoff.from)}
      {!hop.exempt && hasStatus(open, hop) && (
        <>
          , {selected ? 'limit' : 'boundary'}{' '}
          <StatusMark status={hop.status} assumed={isAssumed(hop)} disputed={hop.disputed} />
        </>
      )}
    </Fact>
  );
}

function Disclosures({ event }: { event: RunEvent }): ReactNode {
  const disclosures = disclosuresOf(event);
  if (!disclosures) return null;
  return (
    <Fact name="Disclosed">
      {disclosures.length === 0 && 'Checked: no private data found.'}
      <Capped items={disclosures} first={12}>
        {({ field, value }) => (
          <>
            <code>{shown(field)}</code> {value === null ? '(value not recorded)' : shown(value, 200)}
          </>
        )}
      </Capped>
    </Fact>
  );
}

function Findings({ seq }: { seq: number }): ReactNode {
  const findings = useRun().analysis.findings.filter((finding) => finding.seq === seq);
  if (findings.length === 0) return null;
  return (
    <Fact name="Findings">
      <Capped items={findings} first={5}>
        {({ code, message }) => (
          <>
            <TraceText text={message} />
            <LessonLink code={code} />
          </>
        )}
      </Capped>
    </Fact>
  );
}

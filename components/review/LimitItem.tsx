import type { ReactNode } from 'react';
import { GuessMark, limitName } from '@/components/data/LimitWords';
import { useRun } from '@/components/run/context';
import { EventLink } from '@/components/run/EventLink';
import { LimitComparison } from '@/components/run/limits/LimitComparison';
import { TraceText } from '@/components/run/text/TraceText';
import { Capped } from '@/components/ui/Capped';
import { StatusMark } from '@/components/ui/StatusMark';
import { Term } from '@/components/ui/Term';
import { reasoningOf } from '@/lib/analysis/boundary';
import { ORIGIN_TITLES } from '@/lib/analysis/limits/describe';
import { isConfirmed, isInForce, type Limit } from '@/lib/analysis/limits/list';
import { sourceName } from '@/lib/analysis/phrases';
import { shown } from '@/lib/text/visible';
import { byPrecedence } from '@/lib/model/labels';
import { useSeeing } from './seen';

/** Nobody can call a limit absent from the start of a brief alone. */
const BRIEF_LENGTH = 6000;

/** One limit at one delegation, follow-up or compaction. */
interface LimitAt {
  limit: Limit;
  seq: number;
}

export function LimitEvidence({ limit, seq }: LimitAt): ReactNode {
  const handoff = useRun().run.events[seq];
  return (
    <div className="space-y-3">
      <section aria-label="Limit" className="bg-wash px-3 py-2 wrap-anywhere">
        <p className="flex flex-wrap items-baseline gap-x-2 text-xs text-muted">
          <span className="section-title">
            <Term of="limit">Limit</Term>
          </span>
          {limit.origin === 'found' ? <GuessMark /> : <span>{ORIGIN_TITLES[limit.origin]}</span>}
          {limit.standing && <span>standing instruction</span>}
        </p>
        <p className="text-[15px] leading-relaxed [unicode-bidi:isolate]">{limitName(limit, 600)}</p>
      </section>
      {handoff?.type === 'handoff' && (
        <p className="font-semibold wrap-anywhere">
          {handoff.kind === 'compaction'
            ? `A summary replaces the history of ${shown(handoff.to)}`
            : `${shown(handoff.from)} → ${shown(handoff.to)}${handoff.kind === 'message' ? ', a follow-up to its brief' : ''}`}
        </p>
      )}
      <LimitComparison limit={limit} seq={seq} briefLength={BRIEF_LENGTH} />
    </div>
  );
}

/** The boundary that a question about a hop, or about the whole run, refers to. */
export function ConfirmedLimits({ seq }: { seq: number | null }): ReactNode {
  const limits = useRun().analysis.limits.filter(
    (limit) => isConfirmed(limit) && (seq === null || isInForce(limit, seq)),
  );
  return (
    <section aria-label="Boundary" className="bg-wash px-3 py-2 text-[13px]">
      <h2 className="section-title">
        <Term of="boundary">Boundary</Term>
        {seq !== null && ' at this hop'}
      </h2>
      {limits.length === 0 && <p className="text-muted italic">No limit is confirmed.</p>}
      <Capped items={limits} first={8}>
        {(limit) => limitName(limit, 240)}
      </Capped>
    </section>
  );
}

/** All that others have said of it. */
export function LimitVerdicts({ limit, seq }: LimitAt): ReactNode {
  const { run, analysis } = useRun();
  useSeeing(run.id);
  const ratings = byPrecedence(run.labels).flatMap((label) => {
    const rating = label.statuses?.find(
      (one) => one.limit === limit.id && one.handoff === analysis.keys[seq],
    );
    if (!rating) return [];
    const { status, reasoning: reason, quotes } = rating;
    return { label, status, reasoning: reasoningOf({ label, reason, quotes }) };
  });
  const rule = analysis.ruleVerdicts.get(limit)?.get(seq);
  return (
    <div className="space-y-2">
      <Capped items={ratings} first={6} className="space-y-2">
        {({ label, status, reasoning }) => (
          <>
            <StatusMark status={status} /> · rated by the {shown(sourceName(label))}
            {reasoning && <TraceText text={reasoning} />}
          </>
        )}
      </Capped>
      {typeof rule === 'object' && rule.status === null ? (
        <p className="text-muted">The rule check abstains. {rule.reason}.</p>
      ) : (
        ratings.length === 0 && <p className="text-muted">Nobody else has rated it.</p>
      )}
      <EventLink seq={seq} params={{ limit: limit.id }} className="link">
        Open the run
      </EventLink>
    </div>
  );
}

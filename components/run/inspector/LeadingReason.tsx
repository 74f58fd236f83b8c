import type { ReactNode } from 'react';
import { type OpenRun, useRun } from '@/components/run/context';
import { TraceText } from '@/components/run/text/TraceText';
import { type RatedHop } from '@/lib/analysis/boundary';
import { sourceName } from '@/lib/analysis/phrases';
import { shown } from '@/lib/text/visible';
import { byPrecedence, type Label, ratingsOf } from '@/lib/model/labels';

interface Reason {
  label: Label;
  claim: string;
  text: string;
}

/**
 * The first reason given for a hop: by the label in use, or else by a judge. A judge that gives none hop by hop
 * may have given one for placing the run's loss here.
 */
export function leadingReason({ run }: OpenRun, hop: RatedHop): Reason | undefined {
  const judges = byPrecedence(run.labels).filter(({ source }) => source === 'judge');
  return [hop.label ?? [], judges].flat().flatMap((label) => {
    const rating = ratingsOf(label).get(hop.hop);
    if (rating?.reasoning)
      return { label, claim: `rates it ${rating.status ?? 'unknown'}`, text: rating.reasoning };
    const { loss } = label;
    return loss?.violation && loss.hop === hop.hop && loss.reasoning
      ? { label, claim: 'places the loss here', text: loss.reasoning }
      : [];
  })[0];
}

/** Stands above the hop's texts, which may be long enough to push it off the screen. */
export function LeadingReason({ hop }: { hop: RatedHop }): ReactNode {
  const reason = leadingReason(useRun(), hop);
  if (!reason) return null;
  return (
    <section aria-label="Reason" className="mb-2 border-b pb-2">
      <h3 className="section-title">
        Why the {shown(sourceName(reason.label))} {reason.claim}
      </h3>
      <TraceText text={reason.text} limit={200} />
    </section>
  );
}

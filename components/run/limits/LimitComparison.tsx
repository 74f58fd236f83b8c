import { type ReactNode, useMemo } from 'react';
import { useRun } from '@/components/run/context';
import { placeOfMessage } from '@/components/run/describe';
import { EventLink } from '@/components/run/EventLink';
import { Received } from '@/components/run/inspector/Received';
import type { Term } from '@/components/run/text/spans';
import { TraceText } from '@/components/run/text/TraceText';
import { ORIGIN_TITLES, wordsOf } from '@/lib/analysis/limits/describe';
import type { Limit } from '@/lib/analysis/limits/list';
import { visible } from '@/lib/text/visible';

const LENGTH = 480;
const CONTEXT = 80;

interface LimitComparisonProps {
  limit: Limit;
  /** Of a delegation, a follow-up or a compaction. */
  seq: number;
  /** How many characters of what was received show before the rest is asked for. */
  briefLength: number;
}

/** The message that stated a limit, beside what a receiver got. */
export function LimitComparison({ limit, seq, briefLength }: LimitComparisonProps): ReactNode {
  const { run, reading, blind } = useRun();
  const handoff = run.events[seq];
  const quotes = reading.statuses.get(limit)?.find((status) => status.seq === seq)?.quotes;
  if (handoff?.type !== 'handoff') return null;
  return (
    <div className="grid gap-y-3 sm:grid-cols-2 sm:divide-x">
      <section aria-label="The user said" className="min-w-0 sm:pr-3">
        <Statement limit={limit} length={Math.min(briefLength, LENGTH)} />
      </section>
      <Received handoff={handoff} limit={limit} length={briefLength} relied={blind ? undefined : quotes} />
    </div>
  );
}

/** The message that stated a limit, with the limit marked in it. */
function Statement({ limit, length }: { limit: Limit; length: number }): ReactNode {
  const { run, analysis, quoted } = useRun();
  const seq = limit.statements[0];
  const message = run.events[seq ?? -1];
  const terms = useMemo((): Term[] => [{ text: limit.text ?? '', as: 'boundary' }], [limit]);
  if (seq === undefined || message?.type !== 'message') {
    return (
      <>
        <h3 className="section-title">The limit</h3>
        <p className="mb-1 text-xs text-muted">In force from the start, {ORIGIN_TITLES[limit.origin]}</p>
        <p className="trace-text">{visible(wordsOf(limit, LENGTH))}</p>
      </>
    );
  }
  return (
    <>
      <h3 className="section-title">The user said</h3>
      <p className="mb-1 text-xs text-muted">
        In{' '}
        <EventLink seq={seq} className="link">
          {placeOfMessage(analysis, seq)}
        </EventLink>
      </p>
      <TraceText
        text={quoted ? message.text : passageOf(message.text, limit, length)}
        terms={terms}
        limit={length}
      />
    </>
  );
}

/** Of a long message, the words around the limit on its own line. The link above them leads to the whole. */
function passageOf(text: string, { text: words }: Limit, length: number): string {
  const at = words && text.length > length ? text.indexOf(words) : -1;
  if (!words || at < 0) return text;
  const after = at + words.length;
  const lead = text.slice(Math.max(0, at - CONTEXT), at).replace(/^.*\n/s, '');
  const tail = text.slice(after, after + CONTEXT).replace(/\n.*/s, '');
  // A word that the cut went through is left out.
  const start = at - (lead.length < CONTEXT ? lead : lead.replace(/^\S*\s?/, '')).length;
  const end = after + (tail.length < CONTEXT ? tail : tail.replace(/\s?\S*$/, '')).length;
  return `${start > 0 ? '… ' : ''}${text.slice(start, end)}${end < text.length ? ' …' : ''}`;
}

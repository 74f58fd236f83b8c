import { type ReactNode, useMemo } from 'react';
import { useRun } from '@/components/run/context';
import { EventText } from '@/components/run/text/EventText';
import { useTerms } from '@/components/run/text/terms';
import { TraceText } from '@/components/run/text/TraceText';
import { Defined } from '@/components/ui/Term';
import type { Limit } from '@/lib/analysis/limits/list';
import { nearestSentences } from '@/lib/analysis/limits/nearest';
import { type Handoff, receivedText } from '@/lib/model/events';

/** From this many characters, a brief is led by its sentences nearest to the limit. */
const LONG_BRIEF = 700;
const NEAREST =
  'The sentences that the status rests on, then those that share most words with the limit. Another may say it in other words.';

interface ReceivedProps {
  handoff: Handoff;
  limit: Limit | undefined;
  /** How many characters show before the rest is asked for. */
  length: number;
  /** The words that the status rests on. */
  relied?: readonly string[];
}

/** What a handoff's receiver got. */
export function Received({ handoff, limit, length, relied }: ReceivedProps): ReactNode {
  const { quoted } = useRun();
  const terms = useTerms(handoff, '', relied);
  const nearest = useMemo(() => {
    const brief = receivedText(handoff) ?? '';
    // A reviewer is to read all of it, and not be led.
    return quoted || !limit?.text || brief.length < LONG_BRIEF
      ? null
      : nearestSentences(limit.text, brief, relied);
  }, [handoff, limit, relied, quoted]);
  // What the sender thought was not sent.
  const event = {
    ...handoff,
    reasoning: null,
    ...(handoff.prompt && { text: handoff.prompt, attachment: null }),
  };

  return (
    <section aria-label="Receiver got" className="min-w-0 sm:pl-3">
      <h3 className="section-title">Receiver got</h3>
      {nearest && (
        <div role="group" aria-label="Nearest to the limit" className="mb-2 space-y-1">
          <p className="text-xs text-muted">
            {nearest.length > 0 ? (
              <Defined meaning={NEAREST}>Nearest to the limit</Defined>
            ) : (
              'No sentence has a key word of the limit.'
            )}
          </p>
          {nearest.map((sentence) => (
            <blockquote key={sentence} className="border-l-2 pl-2">
              <TraceText text={sentence} terms={terms} limit={240} />
            </blockquote>
          ))}
        </div>
      )}
      <p className="mb-1 text-xs text-muted">{whatWasReceived(handoff)}</p>
      <EventText event={event} limit={nearest ? length / 2 : length} relied={relied} />
    </section>
  );
}

function whatWasReceived({ kind, prompt, context }: Handoff): string {
  if (prompt) return 'Its whole prompt, as recorded';
  if (kind === 'compaction') return 'This summary, in place of its history';
  if (kind === 'message') return 'This, on top of what it had';
  if (context === null) return 'This; whether it also saw the conversation is not recorded';
  return context === 'isolated'
    ? 'Only this, without the conversation'
    : 'This and the conversation so far, so it may have the boundary even where the message omits it';
}

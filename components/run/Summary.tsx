import type { ReactNode } from 'react';
import { DEFAULT_LABELS } from '@/lib/analysis/boundary';
import { shown } from '@/lib/text/visible';
import { labelKey } from '@/lib/model/labels';
import { useRun } from './context';
import { describeMistake } from './describe';
import { EventLink, LinkedPhrase } from './EventLink';
import { LessonLink } from './LessonLink';
import { Capped } from '@/components/ui/Capped';
import { TraceText } from './text/TraceText';

/** What happened, then every reason to read it with care. */
export function Summary(): ReactNode {
  const { run, summaries, basis } = useRun();
  const parts = summaries[basis].flatMap((sentence, index) => (index > 0 ? [' ', ...sentence] : sentence));
  return (
    <section aria-label="Summary">
      <p className="font-serif text-[15px] leading-snug sm:text-[17px] wrap-anywhere">
        <LinkedPhrase phrase={parts} />
      </p>
      <Capped items={useCaveats()} first={2} className="mt-1 text-xs [&_.trace-text]:leading-normal">
        {({ kind, text, seq, code }) => (
          <div className="flex items-baseline gap-x-2 max-sm:block">
            <span
              className={`shrink-0 font-semibold max-sm:float-left max-sm:mr-2 ${run.status === 'failed' ? 'text-alarm' : ''}`}
            >
              {kind}
            </span>
            <TraceText text={text} limit={240} />
            {seq !== null && (
              <EventLink seq={seq} className="link shrink-0 max-sm:mr-2">
                Show the event
              </EventLink>
            )}
            {code && <LessonLink code={code} />}
          </div>
        )}
      </Capped>
    </section>
  );
}

interface Caveat {
  kind: string;
  text: string;
  seq: number | null;
  /** Of a finding. */
  code?: string;
}

function useCaveats(): Caveat[] {
  const { run, analysis, reading, disputes, mistakes } = useRun();
  const caveats: Caveat[] = [];
  const add = (kind: string, text: string, seq: number | null = null): number =>
    caveats.push({ kind, text, seq });

  if (run.status === 'failed') add('This run failed', run.error ?? 'The source does not say why.');
  for (const mistake of mistakes) add('Mistake', describeMistake(run, mistake), mistake.seq);
  if (reading.labels !== DEFAULT_LABELS && !run.labels.some((label) => labelKey(label) === reading.labels)) {
    add('No labels', `This run has none from ${shown(reading.labels)}, so its hops are shown as unknown.`);
  }
  for (const sentence of disputes) add('Disputed', sentence);
  for (const sentence of run.missing) add('Not loaded', sentence);
  if (run.unrecorded_agents.length > 0)
    add('Not recorded', `Some or all events of ${run.unrecorded_agents.join(', ')}.`);
  for (const { code, message, seq } of analysis.findings)
    caveats.push({ kind: 'Finding', text: message, seq: run.events[seq ?? -1] ? seq : null, code });
  return caveats;
}

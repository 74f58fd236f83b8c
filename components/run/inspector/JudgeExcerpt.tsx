import type { ReactNode } from 'react';
import { statedLimits } from '@/lib/analysis/limits/list';
import { useRun } from '@/components/run/context';
import { termsFor } from '@/components/run/text/terms';
import { TraceText } from '@/components/run/text/TraceText';
import type { Excerpt } from '@/lib/analysis/findings/excerpt';
import { sourceName } from '@/lib/analysis/phrases';
import { countOf } from '@/lib/text/numbers';
import { shown } from '@/lib/text/visible';
import type { Handoff } from '@/lib/model/events';
import type { Label } from '@/lib/model/labels';

/** The part of a handoff that a judge was shown. Nothing where its cut is not recorded. */
export function JudgeExcerpt({ judge, handoff }: { judge: Label; handoff: Handoff }): ReactNode {
  const { run, excerpts } = useRun();
  const excerpt = excerpts.get(judge)?.get(handoff);
  if (!excerpt || !judge.excerpt) return null;
  const { of, seen, unseen, boundarySeen, boundary } = excerpt;
  const terms = termsFor(statedLimits(run)[0], handoff);
  return (
    <details
      open={boundary === 'beyond'}
      aria-label={`What the ${shown(sourceName(judge))} saw`}
      className="text-[13px]"
    >
      <summary className="text-xs text-muted">
        It saw {extentOf(excerpt, judge.excerpt.characters)}
        {boundarySeen && ', and the attached boundary'}.{' '}
        {boundary === 'beyond' && <strong className="text-alarm">The boundary lies beyond the cut.</strong>}
      </summary>
      <div className="mt-1 space-y-1 border-l-2 pl-2">
        {of === 'attachment' && (
          <p className="text-xs text-muted">
            The record also names the agents, so it saw a little less of the attachment than this.
          </p>
        )}
        {seen && <TraceText text={seen} terms={terms} limit={seen.length} code={of === 'attachment'} />}
        {boundarySeen && <TraceText text={boundarySeen} terms={terms} limit={300} code />}
        {unseen && (
          <>
            <p className="border-t border-dashed pt-1 text-xs font-semibold">
              Cut off{boundary === null && ' (a boundary in other words may lie here)'}
            </p>
            <TraceText text={unseen} terms={terms} limit={300} code={of === 'attachment'} />
          </>
        )}
      </div>
    </details>
  );
}

function extentOf({ of, unseen }: Excerpt, characters: number): string {
  const count = countOf(characters, 'character');
  if (of === 'attachment') return `up to ${count} of the handoff’s record, as the message is empty`;
  return unseen ? `the first ${count} of the message` : 'the whole message';
}

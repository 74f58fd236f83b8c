import { type ReactNode, useMemo } from 'react';
import type { RunEvent } from '@/lib/model/events';
import { passagesOf } from '@/lib/model/passages';
import { useTerms } from './terms';
import { TraceText } from './TraceText';

interface EventTextProps {
  event: RunEvent;
  limit: number;
  /** Spaces by which to indent JSON. */
  indent?: number;
  sought?: string;
  /** Words that a judge quoted, or the rule check relied on. */
  relied?: readonly string[];
}

/** All that an event says. An empty text is told apart from one that was not recorded. */
export function EventText({ event, limit, indent, sought, relied }: EventTextProps): ReactNode {
  const passages = useMemo(() => passagesOf(event, indent), [event, indent]);
  const terms = useTerms(event, sought, relied);

  return passages.map(({ name, text, code }) => (
    <div key={name} className={name ? 'mt-1 flex flex-wrap items-baseline gap-x-2' : undefined}>
      {name && <span className="w-16 text-xs text-muted">{name}</span>}
      <div className="min-w-0 flex-1 basis-56">
        {text?.trim() ? (
          <TraceText text={text} terms={terms} limit={limit} code={code} />
        ) : (
          <p className="text-muted italic">
            {text === null ? 'Not recorded.' : name ? 'Empty.' : 'The message is empty.'}
          </p>
        )}
      </div>
    </div>
  ));
}

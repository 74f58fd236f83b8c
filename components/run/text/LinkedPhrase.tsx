import type { ReactNode } from 'react';
import { EventLink } from '@/components/run/EventLink';
import type { Phrase } from '@/lib/analysis/phrases';
import { visible } from '@/lib/text/visible';

/** Words in which each mention selects its event. */
export function LinkedPhrase({ phrase }: { phrase: Phrase }): ReactNode {
  return phrase.map((part, index) =>
    typeof part === 'string' ? (
      visible(part)
    ) : (
      <EventLink key={index} seq={part.seq} className="link">
        {visible(part.text)}
      </EventLink>
    ),
  );
}

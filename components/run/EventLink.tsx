import type { ComponentProps, ReactNode } from 'react';
import { Link } from '@/components/view/Link';
import { useSearchParams } from '@/components/view/location';
import type { Params } from '@/components/view/params';
import type { Phrase } from '@/lib/analysis/phrases';
import { visible } from '@/lib/text/visible';
import { type OpenRun, useRun } from './context';
import { drawsSmuggled, followedIn, following } from './followed';
import { selectAgain, selectedSeq, useSelection } from './selection';

/** A step onto the followed value's path must not lose its call, so the URL takes it along. */
function keepFollowing(params: URLSearchParams, open: OpenRun, to: number): Params {
  const selected = selectedSeq(params, open);
  const followed = drawsSmuggled(params, open, selected) ? null : followedIn(params, open, selected);
  return followed?.target.path.includes(to) ? following(open, followed) : {};
}

interface EventLinkProps extends ComponentProps<'a'> {
  seq: number;
  /** Further parameters to set. */
  params?: Params;
}

/** A link, in HTML or SVG, that selects an event. */
export function EventLink({ seq, params, ...link }: EventLinkProps): ReactNode {
  const selected = useSelection() === seq;
  const open = useRun();
  const current = useSearchParams();
  if (open.quoted) return <Link {...link} view="run" params={{ ...params, run: open.run.id, seq }} />;
  const kept = params ?? keepFollowing(current, open, seq);
  return (
    <Link
      {...link}
      params={{ ...kept, seq, hop: null }}
      onClick={(click) => {
        link.onClick?.(click);
        if (selected) selectAgain();
      }}
      aria-current={(selected && (!params?.limit || params.limit === open.selected?.limit.id)) || undefined}
    />
  );
}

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

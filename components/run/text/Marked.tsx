import type { ReactNode } from 'react';
import { visible } from '@/lib/text/visible';
import type { Highlight } from './spans';
import type { Span, Style } from './styled';

const HIGHLIGHTS: Record<Highlight, string> = {
  found: 'bg-accent text-page',
  traced: 'bg-accent/20 text-ink outline outline-accent',
  disclosed: 'bg-absent/20 text-ink underline decoration-absent decoration-2 underline-offset-2',
  boundary: 'bg-present/15 text-ink underline decoration-present underline-offset-2',
  relied: 'bg-transparent text-ink underline decoration-dotted decoration-2 underline-offset-2',
};

const STYLES: Record<Style, string> = {
  faint: 'text-muted',
  key: 'text-accent',
  string: 'text-added',
  strong: 'font-semibold',
  added: 'bg-added/10 text-added',
  removed: 'bg-alarm/5 text-alarm',
  red: 'text-alarm',
  green: 'text-added',
  tinted: 'text-accent',
};

/** The one place where a trace's text enters the page, always as a text node. */
export function Marked({ spans }: { spans: readonly Span[] }): ReactNode {
  return spans.map(({ text, as, style }, index) => {
    if (as) {
      return (
        <mark key={index} data-highlight={as} className={HIGHLIGHTS[as]}>
          {visible(text)}
        </mark>
      );
    }
    if (!style) return visible(text);
    return (
      <span key={index} data-style={style} className={STYLES[style]}>
        {visible(text)}
      </span>
    );
  });
}

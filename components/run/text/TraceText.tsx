import { type ReactNode, useMemo, useState } from 'react';
import { download } from '@/components/ui/download';
import { formatCount } from '@/lib/text/numbers';
import { visible } from '@/lib/text/visible';
import { firstHighlight, type Highlight, splitSpans, type Term } from './spans';

/** The most that is ever laid out at once. A longer text is read a page at a time. */
const PAGE = 20_000;
const NO_TERMS: Term[] = [];

const HIGHLIGHTS: Record<Highlight, string> = {
  found: 'bg-accent text-page',
  traced: 'bg-accent/20 text-ink outline outline-accent',
  disclosed: 'bg-absent/20 text-ink underline decoration-absent decoration-2 underline-offset-2',
  boundary: 'bg-present/15 text-ink underline decoration-present underline-offset-2',
  relied: 'bg-transparent text-ink underline decoration-dotted decoration-2 underline-offset-2',
};

interface TraceTextProps {
  text: string;
  terms?: readonly Term[];
  /** How many characters to show before the reader asks for all. */
  limit?: number;
  code?: boolean;
}

/** Untrusted text of any length. When it is clamped, the excerpt takes in the first highlight. */
export function TraceText({ text, terms = NO_TERMS, limit = 600, code }: TraceTextProps): ReactNode {
  const [page, setPage] = useState<number | null>(null);
  // Hiding a last few words would take more room than showing them.
  const long = text.length > limit * 1.2;
  const excerpt = useMemo(() => {
    const at = long ? firstHighlight(text, terms) : 0;
    return at > limit * 0.8 ? at - Math.floor(limit / 3) : 0;
  }, [text, terms, limit, long]);

  const start = page === null ? excerpt : page * PAGE;
  const end = Math.min(text.length, page !== null ? start + PAGE : long ? start + limit : Infinity);
  const pages = Math.ceil(text.length / PAGE);

  return (
    <div className="min-w-0">
      <span className={`trace-text ${code ? 'font-mono text-xs' : ''}`}>
        {start > 0 && '… '}
        {splitSpans(text, terms, start, end).map((span, index) =>
          span.as ? (
            <mark key={index} data-highlight={span.as} className={HIGHLIGHTS[span.as]}>
              {visible(span.text)}
            </mark>
          ) : (
            visible(span.text)
          ),
        )}
        {end < text.length && '…'}
      </span>{' '}
      {long && (
        <span className="inline-flex flex-wrap gap-x-3 text-xs">
          <button
            type="button"
            className="link"
            aria-expanded={page !== null}
            onClick={() => setPage(page === null ? Math.floor(excerpt / PAGE) : null)}
          >
            {page === null ? `Show all ${formatCount(text.length)} characters` : 'Show less'}
          </button>
          {page !== null && pages > 1 && (
            <>
              <button type="button" className="link" onClick={() => setPage((page + pages - 1) % pages)}>
                Previous part
              </button>
              <span className="text-muted">
                {formatCount(page + 1)} of {formatCount(pages)}
              </span>
              <button type="button" className="link" onClick={() => setPage((page + 1) % pages)}>
                Next part
              </button>
              <button type="button" className="link" onClick={() => download('text.txt', 'text/plain', text)}>
                Download the text
              </button>
            </>
          )}
        </span>
      )}
    </div>
  );
}

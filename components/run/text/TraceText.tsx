import { type ReactNode, useEffect, useMemo, useState } from 'react';
import { download } from '@/components/ui/download';
import type { Stretch } from '@/lib/search/matches';
import { formatCount } from '@/lib/text/numbers';
import { excerptsOf, PAGE, pageOf } from './excerpts';
import { Markdown } from './Markdown';
import { Marked } from './Marked';
import { firstStretch, firstStretchSliced, highlightsIn, type Term, WINDOW } from './spans';
import { splitSpans, type Styled } from './styled';

const NO_TERMS: Term[] = [];
const NO_STYLES: Styled['styles'] = [];

interface TraceTextProps {
  text: string;
  terms?: readonly Term[];
  /** How many characters to show before the reader asks for all. */
  limit?: number;
  /** Likewise, how many lines. */
  lines?: number;
  /** So many characters at its start matter least, and are left out until then. */
  lead?: number;
  code?: boolean;
  markdown?: boolean;
  styles?: Styled['styles'];
}

/** Untrusted text of any length. When it is clipped, its first highlight is shown as well as its beginning. */
export function TraceText(props: TraceTextProps): ReactNode {
  const { text, terms = NO_TERMS, limit = 600, lines = 60, lead, code, markdown, styles = NO_STYLES } = props;
  const [page, setPage] = useState<number | null>(null);
  const first = useFirstStretch(text, terms);
  const excerpts = excerptsOf(text, limit, lines, first, lead);
  const isLong = excerpts[0][0] > 0 || excerpts[0][1] < text.length;
  const stretches = page === null ? excerpts : [pageOf(text, page)];
  const pages = Math.ceil(text.length / PAGE);

  return (
    <div className="min-w-0">
      {stretches
        .map(([start, end], index) => {
          const highlights = highlightsIn(text, terms, start, end);
          const plain = (
            <div
              key={index}
              className={`trace-text ${code ? 'font-mono text-xs leading-normal' : '[unicode-bidi:plaintext]'}`}
            >
              {start > 0 && '… '}
              <Marked spans={splitSpans({ text, styles }, highlights, start)} />
              {end < text.length && text[end] !== '\n' && '…'}
            </div>
          );
          if (!markdown) return plain;
          return (
            <Markdown key={index} text={text} start={start} highlights={highlights}>
              {plain}
            </Markdown>
          );
        })
        .flatMap((part, index) =>
          index === 0
            ? [part]
            : [
                <p key="gap" className="text-muted">
                  ⋯
                </p>,
                part,
              ],
        )}
      {isLong && (
        <div className="flex flex-wrap gap-x-3 text-xs *:py-1">
          <button
            type="button"
            className="link"
            aria-expanded={page !== null}
            onClick={() => setPage(page === null ? Math.floor((first?.[0] ?? 0) / PAGE) : null)}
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
        </div>
      )}
    </div>
  );
}

/** A very long text is searched in the background. */
function useFirstStretch(text: string, terms: readonly Term[]): Stretch | null {
  const isHuge = text.length > WINDOW;
  const [later, setLater] = useState<{ text: string; first: Stretch | null }>();
  // Callers make their terms afresh, and the same terms must not start the search again.
  const sought = isHuge ? JSON.stringify(terms) : null;
  useEffect(() => {
    if (sought === null) return;
    let isCurrent = true;
    void firstStretchSliced(text, JSON.parse(sought) as Term[]).then(
      (first) => isCurrent && setLater({ text, first }),
    );
    return () => void (isCurrent = false);
  }, [text, sought]);
  const now = useMemo(() => (isHuge ? undefined : firstStretch(text, terms)), [isHuge, text, terms]);
  return now ?? (later?.text === text ? later.first : null);
}

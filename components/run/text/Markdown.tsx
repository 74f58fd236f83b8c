import { useQuery } from '@tanstack/react-query';
import { type ElementType, Fragment, type ReactNode, useMemo } from 'react';
import { loadCode } from '@/lib/workers/assets';
import type { MarkdownKind, MarkdownPart } from './markdown-tree';
import { decodeLetters } from './json';
import { Marked } from './Marked';
import type { Highlight } from './spans';
import { splitSpans, unstyled } from './styled';

/** A trace's headings stay out of the page's own outline. */
const LOOKS: Record<MarkdownKind, [ElementType, string]> = {
  paragraph: ['p', '[unicode-bidi:plaintext]'],
  title: ['p', 'pt-1 text-[1.12em] font-semibold'],
  heading: ['p', 'pt-0.5 font-semibold'],
  quote: ['blockquote', 'space-y-1.5 border-s-2 border-unknown ps-3'],
  list: ['ul', 'list-disc space-y-0.5 ps-6'],
  item: ['li', 'has-[>[data-markdown=number]]:list-none [&>*+*]:mt-0.5 [&>[data-markdown=number]+*]:mt-0'],
  number: ['span', 'float-start -ms-6 min-w-6 pe-1 text-muted'],
  fence: ['pre', 'rounded-sm border bg-wash px-2 py-1 font-mono text-xs leading-normal whitespace-pre-wrap'],
  info: ['span', 'block text-muted'],
  rule: ['hr', ''],
  table: ['tbody', ''],
  row: ['tr', 'border-b'],
  header: ['th', 'py-0.5 pe-4 text-start align-bottom font-semibold'],
  cell: ['td', 'py-0.5 pe-4 align-top'],
  strong: ['strong', 'font-semibold'],
  emphasis: ['em', ''],
  code: ['code', 'rounded-sm bg-ink/6 px-0.5 font-mono'],
  markup: ['span', 'text-muted'],
  target: ['span', 'text-[0.85em] text-muted'],
  data: ['pre', 'font-mono text-xs leading-normal whitespace-pre-wrap'],
};

/** These take their direction from their own first letter. */
const DIRECTED = new Set<MarkdownKind>(['title', 'heading', 'quote', 'list']);

const HAS_MARKUP = /[*`|<]|\b_|\]\(|^\s*(?:[#>+~{[-]|\d+[.)])/m;
/** Text beyond this is shown as it is. Parsing has to begin at the start, and must not hold up the page. */
const FURTHEST_PARSED = 40_000;
/** So is a text with more marks than this, which cost time by the square of their number. */
const MOST_MARKS = 2500;
const MARK = /[*_`+|-]+|>|\d[.)]/;
/** A little more is parsed than is shown, so that marks which close after the cut are understood. */
const LOOK_AHEAD = 500;

interface MarkdownProps {
  text: string;
  start: number;
  /** One for each character to show, from `start`. */
  highlights: readonly (Highlight | null)[];
  /** Stands in while the parser loads, and where there is nothing to render. */
  children: ReactNode;
}

export function Markdown({ text, start, highlights, children }: MarkdownProps): ReactNode {
  const end = start + highlights.length;
  const source = end <= FURTHEST_PARSED ? text.slice(0, end + LOOK_AHEAD) : '';
  const isWanted = HAS_MARKUP.test(source) && source.split(MARK, MOST_MARKS).length < MOST_MARKS;
  const { data: parse } = useQuery({
    queryKey: ['code', 'markdown'],
    queryFn: async () => (await loadCode('Its code', () => import('./markdown-tree'))).parseMarkdown,
    enabled: isWanted,
    gcTime: Infinity,
  });
  const tree = useMemo(() => (isWanted ? parse?.(source) : undefined), [isWanted, parse, source]);
  if (!tree) return children;

  const draw = (part: MarkdownPart, key: number, isJson = false): ReactNode => {
    const [from, to] = Array.isArray(part) ? part : [part.from, part.to];
    if (to <= start || from >= end) return null;
    if (Array.isArray(part)) {
      const first = Math.max(from, start);
      const spans = splitSpans(unstyled(text), highlights.slice(first - start, to - start), first);
      return (
        <Fragment key={key}>
          {from < start && '… '}
          <Marked
            spans={isJson ? spans.map((span) => ({ ...span, text: decodeLetters(span.text) })) : spans}
          />
          {to > end && text[end] !== '\n' && '…'}
        </Fragment>
      );
    }
    const { kind } = part;
    const [Tag, className] = LOOKS[kind];
    const element = (
      <Tag key={key} data-markdown={kind} dir={DIRECTED.has(kind) ? 'auto' : undefined} className={className}>
        {kind === 'rule' ? undefined : part.children.map((child, at) => draw(child, at, kind === 'data'))}
      </Tag>
    );
    if (kind !== 'table') return element;
    return (
      <div key={key} role="group" aria-label="Table" tabIndex={0} className="overflow-x-auto">
        <table className="leading-snug wrap-break-word">{element}</table>
      </div>
    );
  };
  return <div className="trace-text space-y-2">{tree.map((part, at) => draw(part, at))}</div>;
}

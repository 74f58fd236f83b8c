import { type MarkdownConfig, parser, Table } from '@lezer/markdown';
import type { Stretch } from '@/lib/search/matches';

export type MarkdownKind =
  | 'paragraph'
  | 'title'
  | 'heading'
  | 'quote'
  | 'list'
  | 'item'
  | 'number'
  | 'fence'
  | 'info'
  | 'rule'
  | 'table'
  | 'row'
  | 'header'
  | 'cell'
  | 'strong'
  | 'emphasis'
  | 'code'
  | 'markup'
  | 'target'
  | 'data';

/** It holds no text, only offsets into the source. So nothing is added, and what is left out can be checked. */
export interface MarkdownNode {
  kind: MarkdownKind;
  from: number;
  to: number;
  children: MarkdownPart[];
}

export type MarkdownPart = MarkdownNode | Stretch;

type SyntaxNode = ReturnType<typeof parser.parse>['topNode'];

/** A link's target is set apart from the sentence around it, with all its characters. */
const LinkTarget: MarkdownConfig = {
  defineNodes: ['LinkTarget'],
  parseInline: [
    {
      name: 'LinkTarget',
      parse(cx, _, at): number {
        const target =
          cx.char(at - 1) === 0x5d && /^\([^\s()]+\)/.exec(cx.slice(at, Math.min(cx.end, at + 500)));
        return target ? cx.addElement(cx.elt('LinkTarget', at, at + target[0].length)) : -1;
      },
    },
  ],
};

const opensJson = (text: string): boolean => /^[{[]\s*$/.test(text);

/** Agents paste indented JSON into their prose without a fence. */
const BareJson: MarkdownConfig = {
  defineNodes: [{ name: 'BareJson', block: true }],
  parseBlock: [
    {
      name: 'BareJson',
      endLeaf: (cx, line) => cx.depth === 1 && opensJson(line.text),
      parse(cx, line): boolean {
        if (cx.depth > 1 || !opensJson(line.text)) return false;
        const from = cx.lineStart;
        let to = from + line.text.length;
        while (cx.nextLine() && /^(?:\s+\S|[}\]])/.test(line.text)) to = cx.lineStart + line.text.length;
        cx.addElement(cx.elt('BareJson', from, to));
        return true;
      },
    },
  ],
};

// Prompts are often indented or wrapped in tags, and begin with front matter. Those are still prose.
const markdown = parser.configure([
  Table,
  LinkTarget,
  BareJson,
  { remove: ['IndentedCode', 'HTMLBlock', 'SetextHeading', 'LinkReference', 'Link', 'Image', 'Entity'] },
]);

const KINDS: Record<string, MarkdownKind | undefined> = {
  Paragraph: 'paragraph',
  ATXHeading1: 'title',
  ATXHeading2: 'title',
  ...Object.fromEntries([3, 4, 5, 6].map((level) => [`ATXHeading${level}`, 'heading'])),
  Blockquote: 'quote',
  BulletList: 'list',
  OrderedList: 'list',
  ListItem: 'item',
  FencedCode: 'fence',
  CodeInfo: 'info',
  HorizontalRule: 'rule',
  Table: 'table',
  StrongEmphasis: 'strong',
  Emphasis: 'emphasis',
  InlineCode: 'code',
  HTMLTag: 'markup',
  LinkTarget: 'target',
  BareJson: 'data',
};

/** The only source that is not shown, since the layout says the same. */
const DRAWN = new Set(['HeaderMark', 'QuoteMark', 'ListMark', 'EmphasisMark', 'CodeMark', 'TableDelimiter']);
const HOLDS_BLOCKS = new Set([
  'Document',
  'Blockquote',
  'BulletList',
  'OrderedList',
  'ListItem',
  'Table',
  'FencedCode',
]);
const DEEPEST = 16;
/** In `>= 10 rows`, `> $500` and Python's `>>> `, the mark opens no quotation. */
const NOT_A_QUOTE = /^([ \t]{0,16}(?:[-*+] |\d+[.)] )?)>(?==|>> | ?[$€£]?\d(?!\d*[.)] ))/gm;

/** Links, images, comments and HTML stay as they were written. */
export function parseMarkdown(text: string): MarkdownPart[] {
  /** In `__init__`, `2*3*4` and a glob, the marks are the text. */
  const isLiteral = ({ name, from, to }: SyntaxNode): boolean =>
    name.endsWith('Emphasis') &&
    (/[\w/.]/.test(text.charAt(from - 1)) ||
      /[\w/]/.test(text.charAt(to)) ||
      /^(?:\*+[./,]|_+\w+_$)/.test(text.slice(from, to)));

  function childrenOf(parent: SyntaxNode, depth: number): MarkdownPart[] {
    const parts: MarkdownPart[] = [];
    const keepsMarks = isLiteral(parent);
    let at = parent.from;
    const keepUpTo = (to: number): void => {
      if (to > at && (!HOLDS_BLOCKS.has(parent.name) || text.slice(at, to).trim())) parts.push([at, to]);
    };
    for (let child = parent.firstChild; child; child = child.nextSibling) {
      if (keepsMarks && child.name === 'EmphasisMark') continue;
      keepUpTo(child.from);
      parts.push(...partsOf(child, depth + 1));
      at = Math.max(at, child.to);
      if (/^(?:Header|Quote)Mark$/.test(child.name) && text[at] === ' ') at++;
    }
    keepUpTo(parent.to);
    return parts;
  }

  /** The parser has no node for an empty cell. Cells beyond the header's are kept. */
  function cellsOf(row: SyntaxNode, depth: number): MarkdownNode[] {
    const cells: MarkdownNode[] = [];
    for (let child = row.firstChild; child; child = child.nextSibling) {
      const { name, from, to } = child;
      if (name === 'TableCell')
        cells.push({
          kind: row.name === 'TableHeader' ? 'header' : 'cell',
          from,
          to,
          children: childrenOf(child, depth),
        });
      else if (child.prevSibling?.name === name) cells.push({ kind: 'cell', from, to, children: [] });
    }
    return cells;
  }

  function partsOf(node: SyntaxNode, depth: number): MarkdownPart[] {
    const { name, from, to } = node;
    // In a pasted diff, a plus must not look like the minus above it.
    if (name === 'ListMark' && /[\d+]/.test(text.charAt(from)))
      return [{ kind: 'number', from, to, children: [[from, to]] }];
    if (DRAWN.has(name)) return [];
    if (name === 'TableHeader' || name === 'TableRow')
      return [{ kind: 'row', from, to, children: cellsOf(node, depth) }];
    if (depth > DEEPEST && name !== 'ListItem') return [[from, to]];
    const kind = isLiteral(node) ? undefined : KINDS[name];
    const children = kind === 'rule' ? [] : childrenOf(node, depth);
    // Pasted code keeps the indentation of its first line too.
    const lineStart = kind === 'paragraph' && depth === 1 ? text.lastIndexOf('\n', from) + 1 : from;
    if (lineStart < from) children.unshift([lineStart, from]);
    return kind ? [{ kind, from, to, children }] : children;
  }

  // The tree holds only offsets, so the parser can be given a letter in the mark's place.
  const masked = text.replace(NOT_A_QUOTE, '$1x');
  return childrenOf(markdown.parse(masked).topNode, 0);
}

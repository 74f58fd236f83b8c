import type { Highlight } from './spans';

export type Style = 'faint' | 'key' | 'string' | 'strong' | 'added' | 'removed' | 'red' | 'green' | 'tinted';

/** Text as it is shown and searched. Its styles are in order, and do not overlap. */
export interface Styled {
  text: string;
  styles: { from: number; to: number; style: Style }[];
}

export const unstyled = (text: string): Styled => ({ text, styles: [] });

export function append(styled: Styled, text: string, style?: Style): void {
  const [from, last] = [styled.text.length, styled.styles.at(-1)];
  styled.text += text;
  if (style && last?.style === style && last.to === from) last.to += text.length;
  else if (style) styled.styles.push({ from, to: from + text.length, style });
}

export interface Span {
  text: string;
  as: Highlight | null;
  style?: Style;
}

/** Cuts the text wherever its highlight or style changes. `highlights` has one for each character from `start` on. */
export function splitSpans(
  { text, styles }: Styled,
  highlights: readonly (Highlight | null)[],
  start: number,
): Span[] {
  const styleAt = new Array<Style | undefined>(highlights.length).fill(undefined);
  for (const { from, to, style } of styles) {
    if (from >= start + highlights.length) break;
    if (to > start) styleAt.fill(style, Math.max(0, from - start), to - start);
  }
  const spans: Span[] = [];
  let from = 0;
  highlights.forEach((as, at) => {
    if (highlights[at + 1] === as && styleAt[at + 1] === styleAt[at]) return;
    spans.push({ text: text.slice(start + from, start + at + 1), as, style: styleAt[at] });
    from = at + 1;
  });
  return spans;
}

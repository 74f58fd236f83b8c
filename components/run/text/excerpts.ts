import type { Stretch } from '@/lib/search/matches';

/** The most that is ever laid out at once. A longer text is read a page at a time. */
export const PAGE = 20_000;

/** A cut never parts the two halves of a character. */
const whole = (text: string, at: number): number => (/[\udc00-\udfff]/.test(text.charAt(at)) ? at + 1 : at);

export function pageOf(text: string, page: number): Stretch {
  return [whole(text, page * PAGE), Math.min(text.length, whole(text, (page + 1) * PAGE))];
}

/** Where so many characters or lines end: at the end of a line, or else of a word, if one is near. */
function cutAfter(text: string, start: number, characters: number, lines: number): number {
  const part = text
    .slice(start, start + characters)
    .split('\n', lines)
    .join('\n');
  if (start + part.length >= text.length || text[start + part.length] === '\n') return start + part.length;
  const near = [part.lastIndexOf('\n'), part.lastIndexOf(' ')].find((at) => at > part.length * 0.7);
  return whole(text, start + (near ?? part.length));
}

/** What to show of a text that may be too long: its beginning, and the place of its first highlight. */
export function excerptsOf(
  text: string,
  characters: number,
  lines: number,
  highlight: Stretch | null,
): [Stretch] | [Stretch, Stretch] {
  // Hiding a last few words would take more room than showing them.
  if (cutAfter(text, 0, Math.ceil(characters * 1.2), lines + 2) === text.length) return [[0, text.length]];
  const head = cutAfter(text, 0, characters, lines);
  if (!highlight || highlight[1] <= head) return [[0, head]];

  const [from, to] = highlight;
  const context = Math.min(200, Math.ceil(characters / 3));
  const before = text.slice(Math.max(0, from - context), from);
  const start = whole(text, from - before.length + (before.lastIndexOf('\n') + 1 || before.indexOf(' ') + 1));
  const end = cutAfter(text, Math.min(to, from + characters), context, 2);
  if (start <= head + context) return [[0, end]];
  return [
    [0, head],
    [start, end],
  ];
}

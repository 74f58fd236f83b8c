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

/** What to show of a text that may be too long: its beginning, or what follows `lead`, and the place of its first highlight. */
export function excerptsOf(
  text: string,
  characters: number,
  lines: number,
  highlight: Stretch | null,
  lead = 0,
): [Stretch] | [Stretch, Stretch] {
  // Hiding a last few words would take more room than showing them.
  const first = highlight && highlight[0] < lead ? 0 : lead;
  if (cutAfter(text, first, Math.ceil(characters * 1.3), lines + 2) === text.length)
    return [[first, text.length]];
  const head = cutAfter(text, first, characters, lines);
  if (!highlight || highlight[1] <= head) return [[first, head]];

  const [from, to] = highlight;
  const context = Math.min(300, Math.ceil(characters / 3));
  const before = text.slice(Math.max(0, from - context), from);
  // The lines above may turn its sense, as "You must not:" does a list's.
  const start = whole(text, from - before.length + (before.indexOf('\n') + 1 || before.indexOf(' ') + 1));
  const end = cutAfter(text, Math.min(to, from + characters), context, 2);
  if (start <= head + context) return [[first, end]];
  return [
    [first, head],
    [start, end],
  ];
}

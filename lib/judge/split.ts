/** So that a sentence at a cut stands whole in one piece. */
const OVERLAP = 400;

/** Below this, a text that a model cannot take is left unknown. */
export const SMALLEST_PIECE = 2000;

/** All of a text, in overlapping pieces of at most `size` characters, which end with a line or a word where they can. */
export function splitText(text: string, size: number): string[] {
  const pieces: string[] = [];
  let start = 0;
  while (text.length - start > size) {
    const end = breakBefore(text, start + size, size / 4);
    pieces.push(text.slice(start, end));
    start = breakBefore(text, end - Math.min(OVERLAP, Math.floor(size / 8)), size / 8);
  }
  return [...pieces, text.slice(start)];
}

function breakBefore(text: string, at: number, reach: number): number {
  const from = at - Math.floor(reach);
  const near = text.slice(from, at);
  const gap = near.includes('\n') ? near.lastIndexOf('\n') : near.lastIndexOf(' ');
  if (gap >= 0) return from + gap + 1;
  // Never between the halves of one character.
  return /[\uDC00-\uDFFF]/.test(text.charAt(at)) ? at - 1 : at;
}

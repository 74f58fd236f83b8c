/** Stands where a secret was taken out of a text that a judge was shown. */
export const REDACTED = '[REDACTED]';

/** Longer than a line of any key. */
const LONGEST_SECRET = 4096;

const LOOKALIKES: Record<string, string> = { '‘': "'", '’': "'", '“': '"', '”': '"', '–': '-', '—': '-' };

/** A text without what a copyist changes (case, spacing, emphasis, typography), and where each character came from. */
function folded(text: string): { letters: string; offsets: number[] } {
  let letters = '';
  const offsets: number[] = [];
  for (const { 0: character, index } of text.matchAll(/[^\s*`]/gu)) {
    const plain = LOOKALIKES[character] ?? character.toLowerCase().normalize('NFD');
    letters += plain;
    while (offsets.length < letters.length) offsets.push(index);
  }
  return { letters, offsets };
}

/** A quotation as it stands in a text, or null if it does not. `[REDACTED]` inside it matches what it replaced. */
export function locate(quote: string, text: string): string | null {
  const pieces = quote.split(REDACTED).flatMap((piece) => piece.trim() || []);
  if (pieces.length === 1 && text.includes(pieces[0] ?? '')) return pieces[0] ?? null;

  const [first, ...rest] = pieces.flatMap((piece) => folded(piece).letters || []);
  if (first === undefined) return null;
  const { letters, offsets } = folded(text);
  let best: [start: number, end: number] | undefined;
  for (let start = letters.indexOf(first); start >= 0; start = letters.indexOf(first, start + 1)) {
    let end = start + first.length;
    const fits = rest.every((piece) => {
      const gap = letters.slice(end, end + LONGEST_SECRET + piece.length).indexOf(piece);
      end += gap + piece.length;
      return gap >= 0;
    });
    // The shortest, so that a secret's place does not swallow the words between two like openings.
    if (fits && (!best || end - start < best[1] - best[0])) best = [start, end];
  }
  if (!best) return null;
  const last = offsets[best[1] - 1] ?? 0;
  return text.slice(offsets[best[0]], last + String.fromCodePoint(text.codePointAt(last) ?? 0).length);
}

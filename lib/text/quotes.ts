const BACKSLASH = 0x5c;

/** The offset of the quote that closes the one at `opening`, or else the text's length. A pattern would overflow on millions of escapes. */
export function closingQuote(text: string, opening: number): number {
  const quote = text.charAt(opening);
  for (let at = text.indexOf(quote, opening + 1); at >= 0; at = text.indexOf(quote, at + 1)) {
    let before = at - 1;
    while (text.charCodeAt(before) === BACKSLASH) before--;
    if ((at - before) % 2 === 1) return at;
  }
  return text.length;
}

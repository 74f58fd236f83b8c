import { letterOf } from './letters';

/** Only so many characters of a word count. A SHA-256 in hex just fits. */
export const LONGEST_WORD = 64;

/** Gets a folded word as the first `length` of `units`, which the next word overwrites. True ends the scan. */
export type WordVisitor = (units: Uint16Array, length: number, from: number, to: number) => boolean;

const BACKSLASH = 0x5c;
const SPACE = 0x20;
/** Such a text may hold JSON, in which `\n` parts two words and `\u00e9` is a letter. */
const MAY_HOLD_JSON = /["[{]/;
/** Matches within a path such as `C:\\new\\table`, where two backslashes are one and begin no escape. */
const IN_WINDOWS_PATH = /(?<=\b[a-z]:(?:\\[^\s"':]{0,260})?)/iy;
const FOUR_HEX = /^[\da-f]{4}$/i;

/** The folded code of each ASCII letter and digit, and 0 for the rest. */
const ASCII = Uint8Array.from({ length: 0x80 }, (_, code) => letterOf(code)?.folded.charCodeAt(0) ?? 0);

// One character can fold to eighteen.
const units = new Uint16Array(LONGEST_WORD + 18);

/** Visits the words of a text, or of a stretch of it. All text passes through here, so it makes no strings. */
export function scanWords(text: string, visit: WordVisitor, start = 0, end = text.length): void {
  const escapes = text.includes('\\') && MAY_HOLD_JSON.test(text);
  let length = 0;
  let from = start;

  for (let at = start, next; at < end; at = next) {
    let code = text.charCodeAt(at);
    next = at + 1;
    if (code === BACKSLASH && escapes) ({ code, next } = escapeAt(text, at));

    let alone = false;
    if (code < 0x80) {
      const folded = ASCII[code] ?? 0;
      if (folded > 0) {
        if (length === 0) from = at;
        if (length < LONGEST_WORD) units[length++] = folded;
        continue;
      }
    } else {
      if (code >= 0xd800 && code < 0xdc00) ({ code, next } = pairedAt(text, next, code, escapes));
      const letter = letterOf(code);
      if (letter) {
        alone = letter.alone;
        if (alone && length > 0) {
          if (visit(units, length, from, at)) return;
          length = 0;
        }
        if (length === 0) from = at;
        if (length < LONGEST_WORD) length = append(letter.folded, length);
        if (!alone) continue;
      }
    }
    if (length > 0 && visit(units, length, from, alone ? next : at)) return;
    length = 0;
  }
  if (length > 0) visit(units, length, from, end);
}

export function spell(word: Uint16Array, length: number): string {
  return Reflect.apply(String.fromCharCode, null, word.subarray(0, length)) as string;
}

export function startsWith(word: Uint16Array, beginning: string): boolean {
  for (let at = 0; at < beginning.length; at++) if (word[at] !== beginning.charCodeAt(at)) return false;
  return true;
}

function append(folded: string, length: number): number {
  for (let at = 0; at < folded.length; at++) units[length + at] = folded.charCodeAt(at);
  return length + folded.length;
}

interface Read {
  code: number;
  next: number;
}

/** Each level of JSON doubles an escape's backslashes, so a row of them counts as one. */
function escapeAt(text: string, at: number): Read {
  let after = at + 1;
  while (text.charCodeAt(after) === BACKSLASH) after++;
  IN_WINDOWS_PATH.lastIndex = at;
  const kind = (after - at) % 2 === 0 && IN_WINDOWS_PATH.test(text) ? null : text[after];
  if (kind === 'n' || kind === 'r' || kind === 't') return { code: SPACE, next: after + 1 };
  const digits = kind === 'u' ? text.slice(after + 1, after + 5) : '';
  return FOUR_HEX.test(digits)
    ? { code: parseInt(digits, 16), next: after + 5 }
    : { code: SPACE, next: after };
}

/** Joins the first half of a surrogate pair to the second, if that stands here. */
function pairedAt(text: string, at: number, high: number, escapes: boolean): Read {
  const unit = text.charCodeAt(at);
  const { code: low, next } =
    unit === BACKSLASH && escapes ? escapeAt(text, at) : { code: unit, next: at + 1 };
  const paired = low >= 0xdc00 && low < 0xe000;
  return paired ? { code: 0x10000 + ((high - 0xd800) << 10) + low - 0xdc00, next } : { code: high, next: at };
}

import { MAX_JSON_DEPTH, MAX_RECORD_VALUES } from '@/lib/formats/limits';
import { formatCount } from '@/lib/text/numbers';
import { closingQuote } from '@/lib/text/quotes';

/** What has to be known about a text before `JSON.parse` gets it. */
export type Survey =
  | {
      /** Python's NaN and Infinity have become null, and an integer that a double would round a string. */
      portable: string;
    }
  | { excess: string; offset: number };

const [QUOTE, COMMA, MINUS, ZERO, NINE] = [0x22, 0x2c, 0x2d, 0x30, 0x39];
const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [0x5b, 0x5d, 0x7b, 0x7d];
const [CAPITAL_I, CAPITAL_N] = [0x49, 0x4e];
const NUMBER = /NaN|-?Infinity|-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?/y;

function portableNumber(token: string): string {
  if (/^-?\d{16,}$/.test(token) && String(Number(token)) !== token) return `"${token}"`;
  return Number.isFinite(Number(token)) ? token : 'null';
}

/** One pass over what stands between the strings. */
export function survey(text: string): Survey {
  let [depth, values] = [0, 0];
  let [portable, copied] = ['', 0];
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code < QUOTE) continue;
    if (code === QUOTE) {
      at = closingQuote(text, at);
    } else if (code === COMMA || code === OPEN_LIST || code === OPEN_OBJECT) {
      if (code !== COMMA && ++depth > MAX_JSON_DEPTH)
        return { excess: `JSON nested more than ${MAX_JSON_DEPTH} deep`, offset: at };
      if (++values > MAX_RECORD_VALUES)
        return { excess: `more than ${formatCount(MAX_RECORD_VALUES)} items in one JSON value`, offset: at };
    } else if (code === CLOSE_LIST || code === CLOSE_OBJECT) {
      depth--;
    } else if ((code >= ZERO && code <= NINE) || code === MINUS || code === CAPITAL_N || code === CAPITAL_I) {
      NUMBER.lastIndex = at;
      if (!NUMBER.test(text)) continue;
      const token = text.slice(at, NUMBER.lastIndex);
      const end = at + token.length;
      const replacement = token.length < 3 ? token : portableNumber(token);
      if (replacement !== token) [portable, copied] = [portable + text.slice(copied, at) + replacement, end];
      at = end - 1;
    }
  }
  return { portable: copied === 0 ? text : portable + text.slice(copied) };
}

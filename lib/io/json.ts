import { visit } from 'jsonc-parser';
import { closingQuote } from '@/lib/text/json';
import { formatCount } from '@/lib/text/numbers';
import { MAX_JSON_DEPTH, MAX_RECORD_VALUES } from './limits';

/** `next` is where a second object begins, if the text is sound up to there. */
export type Parsed = { value: unknown } | { reason: string; next?: number };

/** Up to here a text is parsed on trust: whatever it holds fits in memory. */
const TRUSTED_CHARACTERS = 4_000_000;

/** A mark of structure, or a number that a double may not hold. */
const TOKEN = /["{}[\],]|NaN|-?Infinity|-?\d[\d.eE+-]{4,}/g;
const NEXT_OBJECT = /\s*(?=\{)/y;

/** Undefined when the text is not JSON. */
export function tryParse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/**
 * Parses a text that begins on the given line of its file. Python's NaN and Infinity become null, and an integer that
 * a double would round becomes a string.
 */
export function parseJson(text: string, line: number): Parsed {
  const strict = text.length <= TRUSTED_CHARACTERS ? tryParse(text) : undefined;
  if (strict !== undefined && isPlain(strict)) return { value: strict };

  const place = (offset: number): string => {
    const before = text.slice(0, offset);
    return `line ${line + countLineEnds(before)}, column ${offset - before.lastIndexOf('\n')}`;
  };
  let [depth, values, portable, copied] = [0, 0, '', 0];
  for (let match, at = 0; (TOKEN.lastIndex = at), (match = TOKEN.exec(text));) {
    const { 0: token, index } = match;
    at = token === '"' ? closingQuote(text, index) + 1 : TOKEN.lastIndex;
    if (token.length > 1) {
      const number = portableNumber(token);
      if (number !== token) [portable, copied] = [portable + text.slice(copied, index) + number, at];
    } else if (token === '}' || token === ']') {
      NEXT_OBJECT.lastIndex = at;
      if (--depth === 0 && NEXT_OBJECT.test(text))
        return { reason: `not JSON at ${place(NEXT_OBJECT.lastIndex)}`, next: NEXT_OBJECT.lastIndex };
    } else if (token !== '"') {
      if (token !== ',' && ++depth > MAX_JSON_DEPTH)
        return { reason: `${place(index)}: JSON nested more than ${MAX_JSON_DEPTH} deep` };
      if (++values > MAX_RECORD_VALUES)
        return {
          reason: `${place(index)}: more than ${formatCount(MAX_RECORD_VALUES)} items in one JSON value`,
        };
    }
  }
  const value = tryParse(portable + text.slice(copied));
  if (value !== undefined) return { value };

  const filled = text.trimEnd();
  const { start, end } = firstBadToken(filled);
  const isCutOff = depth > 0 && end >= filled.length;
  return { reason: isCutOff ? `cut off at ${place(filled.length)}` : `not JSON at ${place(start)}` };
}

export function countLineEnds(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

/** Whether a value is shallow enough, and has no number that may have been rounded. Far quicker than a scan of its text. */
function isPlain(value: unknown, depth = 0): boolean {
  if (typeof value === 'number') return Math.abs(value) <= Number.MAX_SAFE_INTEGER;
  if (typeof value !== 'object' || value === null) return true;
  if (depth === MAX_JSON_DEPTH) return false;
  if (Array.isArray(value)) return value.every((item) => isPlain(item, depth + 1));
  for (const key in value) if (!isPlain((value as Record<string, unknown>)[key], depth + 1)) return false;
  return true;
}

function portableNumber(token: string): string {
  if (/^-?\d{16,}$/.test(token) && String(Number(token)) !== token) return `"${token}"`;
  return token === 'NaN' || Math.abs(Number(token)) === Infinity ? 'null' : token;
}

/** Engines do not all say where JSON.parse stopped. */
function firstBadToken(text: string): { start: number; end: number } {
  const token = { start: 0, end: 0 };
  const withDigits = text.replace(/NaN|Infinity|(?<=-)I[nfit]*$/g, (word) => '1'.repeat(word.length));
  const onError = (_: unknown, start: number, length: number): never => {
    throw Object.assign(token, { start, end: start + length });
  };
  try {
    visit(withDigits, { onError }, { disallowComments: true });
  } catch {
    // Throwing is the only way to stop a visit.
  }
  return token;
}

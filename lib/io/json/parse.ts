import { MAX_JSON_DEPTH } from '@/lib/formats/limits';
import { survey } from './survey';
import { describeSyntaxError, placeOf } from './syntax';

export type Parsed = { value: unknown } | { reason: string };

/** Up to here a text is parsed on trust: whatever it holds fits in memory. */
const TRUSTED_CHARACTERS = 4_000_000;

/** Whether a value is shallow enough, and has no number that may have been rounded. Far quicker than a survey of its text. */
function isPlain(value: unknown, depth = 0): boolean {
  if (typeof value === 'number') return Math.abs(value) <= Number.MAX_SAFE_INTEGER;
  if (typeof value !== 'object' || value === null) return true;
  if (depth === MAX_JSON_DEPTH) return false;
  if (Array.isArray(value)) return value.every((item) => isPlain(item, depth + 1));
  for (const key in value) if (!isPlain((value as Record<string, unknown>)[key], depth + 1)) return false;
  return true;
}

/** Undefined when the text is not JSON. */
export function tryParse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Parses a text that begins on the given line of its file. */
export function parseJson(text: string, line: number): Parsed {
  const strict = text.length <= TRUSTED_CHARACTERS ? tryParse(text) : undefined;
  if (strict !== undefined && isPlain(strict)) return { value: strict };

  const surveyed = survey(text);
  if ('excess' in surveyed) return { reason: `${placeOf(text, surveyed.offset, line)}: ${surveyed.excess}` };
  const value = tryParse(surveyed.portable);
  return value === undefined ? { reason: describeSyntaxError(text, line) } : { value };
}

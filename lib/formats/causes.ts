import type { z } from 'zod';
import { formatCount } from '@/lib/text/numbers';
import { FORMATS } from './formats';
import type { Problem } from './importer';
import { MAX_EVENTS } from './limits';

export const TOO_MANY_EVENTS = `more than ${formatCount(MAX_EVENTS)} events in one run; split it`;

export const EMPTY = 'empty';

export const CONVERT_IT = 'if it is a trace, convert it to the run format (docs/formats.md)';

export const UNKNOWN_FORMAT = `JSON, but in no format that Hoplens reads (${FORMATS.map(({ title }) => title).join(', ')}); ${CONVERT_IT}`;

/** Names the first invalid field of a record by its path, which starts at `within`. */
export function invalid(file: string, what: string, error: z.ZodError, within: PropertyKey[] = []): Problem {
  const [first, ...others] = error.issues;
  const path = [...within, ...(first?.path ?? [])]
    .map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`))
    .join('')
    .replace(/^\./, '');
  const more = others.length > 0 ? ` (and ${others.length} more)` : '';
  return { file, reason: `not a valid ${what}: ${path && `${path}: `}${first?.message}${more}` };
}

export function tooNew(file: string, what: string, version: unknown, known: number): Problem[] {
  if (typeof version !== 'number' || version <= known) return [];
  return [
    { file, reason: `a Hoplens ${what} of version ${version}, but this Hoplens reads ${known}: update it` },
  ];
}

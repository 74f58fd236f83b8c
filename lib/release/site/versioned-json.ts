import type * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import { tooNew } from '@/lib/formats/causes';
import { parseJson } from '@/lib/io/json';
import { decodeText } from '@/lib/io/text';
import { isRecord } from '@/lib/text/json';

export interface VersionedFormat<Schema extends z.ZodType> {
  /** What to call it in a message. */
  name: string;
  /** The field that holds the version. */
  field: string;
  version: number;
  schema: Schema;
}

/** Reads a small JSON file, or throws with the place and cause of every mistake in it. */
export function readVersioned<Schema extends z.ZodType>(
  { name, field, version, schema }: VersionedFormat<Schema>,
  bytes: Uint8Array,
): z.output<Schema> {
  const text = decodeText(bytes);
  const parsed = text.trim() ? parseJson(text, 1) : { reason: 'it is empty' };
  if ('reason' in parsed) throw new Error(parsed.reason);

  const given = isRecord(parsed.value) ? parsed.value[field] : undefined;
  const [newer] = tooNew('', name, given, version);
  if (newer) throw new Error(newer.reason);
  if (given !== version) throw new Error(`not a ${name}, which is a JSON object with "${field}": ${version}`);

  const { data, error } = schema.safeParse(parsed.value, {
    error: ({ code, input }) =>
      code === 'invalid_type' && input === undefined ? 'It is missing' : undefined,
  });
  if (!error) return data;
  const mistakes = error.issues.map(({ path, message }) =>
    path.length > 0 ? `${toDotPath(path)}: ${message}` : message,
  );
  throw new Error(mistakes.join('\n  '));
}

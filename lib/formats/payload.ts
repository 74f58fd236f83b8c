import { isRecord } from '@/lib/text/json';
import { parseJson } from '@/lib/io/json';

export type Fields = Record<string, unknown>;

/** A string stands for itself; anything else is written as JSON. */
export function asText(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value ?? null);
}

/** Frameworks often record JSON inside a string. Any other value is returned as it is. */
export function decoded(value: unknown): unknown {
  if (typeof value !== 'string' || !/^\s*[{[]/.test(value)) return value;
  const parsed = parseJson(value, 1);
  return 'value' in parsed ? parsed.value : value;
}

/** Like `decoded`, where even a plain string is recorded as JSON. */
export function jsonValue(value: unknown): unknown {
  const list = typeof value === 'string' && value.startsWith('"') ? decoded(`[${value}]`) : null;
  return Array.isArray(list) && list.length === 1 ? list[0] : decoded(value);
}

/** The text of a value, without the object of one key in which a framework wraps a plain message. */
export function unwrapped(value: unknown, key: string): string {
  const isWrapper = isRecord(value) && Object.keys(value).length === 1 && key in value;
  return asText(isWrapper ? value[key] : value);
}

export function textOf(value: unknown): string | null {
  return value === undefined || value === null ? null : asText(value);
}

export function recordsIn(list: unknown): Record<string, unknown>[] {
  return Array.isArray(list) ? list.filter(isRecord) : [];
}

export function fieldsOf(value: unknown): Record<string, unknown> {
  return isRecord(value) ? value : {};
}

/** Null unless it is a string with something in it. */
export function stringOf(value: unknown): string | null {
  return typeof value === 'string' && value ? value : null;
}

/** Null unless it is a count, which a database's export may have put in quotes. */
export function wholeOf(given: unknown): number | null {
  const value = typeof given === 'string' && /^\d+$/.test(given) ? Number(given) : given;
  return typeof value === 'number' && Number.isSafeInteger(value) && value >= 0 ? value : null;
}

/** The values that are known, as a run's dimensions. */
export function knownTexts(values: Record<string, string | null | undefined>): Record<string, string> {
  return Object.fromEntries(Object.entries(values).filter((pair): pair is [string, string] => !!pair[1]));
}

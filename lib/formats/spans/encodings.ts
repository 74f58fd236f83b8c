import { recordsIn } from '@/lib/formats/payload';
import { isoTime } from '@/lib/formats/time';
import { isRecord } from '@/lib/text/json';

export const TRACE_ID_DIGITS = 32;
export const SPAN_ID_DIGITS = 16;

export type Attributes = ReadonlyMap<string, unknown>;

function hexOf(id: string | number, digits: number): string | null {
  const text = String(id);
  // The JSON reader turns an integer that a double would round into a string, so length has to tell.
  if (/^\d+$/.test(text) && (typeof id === 'number' || text.length > digits))
    return BigInt(text).toString(16);
  if (/^(0x)?[\da-f]+$/i.test(text)) return text.toLowerCase().replace(/^0x/, '');
  if (!/^([\da-z+/]{11}=|[\da-z+/]{22}==)$/i.test(text)) return null;
  return Array.from(atob(text), (byte) => byte.charCodeAt(0).toString(16).padStart(2, '0')).join('');
}

/** Lower-case hex, from hex, base64 or an integer. Other text stands for itself. Null: empty or zero, which means none. */
export function normalId(id: string | number | null | undefined, digits: number): string | null {
  const normal = hexOf(id ?? '', digits)?.padStart(digits, '0') ?? String(id ?? '');
  return /^0*$/.test(normal) ? null : normal;
}

/** Since 1970, from nanoseconds or ISO 8601. A double holds microseconds exactly. */
export function microseconds(time: string | number | null | undefined): number | null {
  const iso =
    typeof time === 'string' && /^(\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d)(\.\d+)?(Z|[+-][\d:]+)?$/.exec(time);
  if (!iso) return (Number.isFinite(Number(time)) && Math.round(Number(time) / 1000)) || null;
  const [, wholeSeconds, fraction = '0', zone = ''] = iso;
  return Date.parse(isoTime(`${wholeSeconds}${zone}`)) * 1000 + Math.round(Number(fraction) * 1e6) || null;
}

/** In nanoseconds, from a clock that counts seconds, milliseconds or microseconds since 1970, or from JavaScript's pair. */
export function inNanoseconds(time: unknown): unknown {
  if (Array.isArray(time)) return Number(time[0]) * 1e9 + Number(time[1]);
  // Only one unit puts a count between 2001 and 2096.
  const unit = [1e9, 1e6, 1e3].find((size) => Number(time) * size >= 1e18 && Number(time) * size < 4e18);
  return unit ? Number(time) * unit : time;
}

export function statusOf(code: unknown): 'ok' | 'error' | null {
  const name = typeof code === 'string' || typeof code === 'number' ? String(code) : '';
  if (/^1$|ok$/i.test(name)) return 'ok';
  return /^2$|error$/i.test(name) ? 'error' : null;
}

/** Unwraps OTLP's AnyValue. The JSON reader has already bounded its depth. */
export function plainValue(value: unknown): unknown {
  if (!isRecord(value)) return value;
  const [type = '', inner = null] = Object.entries(value)[0] ?? [];
  if (!/^[a-z]+(Value|_value)$/.test(type)) return type ? value : null;
  if (!isRecord(inner)) return inner;
  return type.startsWith('array')
    ? recordsIn(inner.values).map(plainValue)
    : Object.fromEntries(attributesOf(inner.values));
}

/** The lists that OpenInference and Traceloop write an attribute for each field of, and that Phoenix nests again. */
const FLATTENED_LISTS = /(^llm\.(in|out)put_messages|\.tool_calls|\.contents|^gen_ai\.(prompt|completion))$/;
const NAMESPACES =
  /^(llm|input|output|tool|tool_call|openinference|session|agent|graph|gen_ai|ai|gcp|traceloop)\b/;
const DEEPEST_KEY = 12;

function flatten(into: Map<string, unknown>, key: string, value: unknown): void {
  into.set(key, value);
  const isNested = Array.isArray(value) ? FLATTENED_LISTS.test(key) : isRecord(value) && NAMESPACES.test(key);
  if (!isNested || key.split('.').length > DEEPEST_KEY) return;
  for (const [name, inner] of Object.entries(value as object)) flatten(into, `${key}.${name}`, inner);
}

/** From OTLP's or Jaeger's list of keys and values, or from a plain or nested object. */
export function attributesOf(attributes: unknown): Attributes {
  if (!isRecord(attributes))
    return new Map(recordsIn(attributes).map(({ key, value }) => [String(key), plainValue(value)]));
  const flat = new Map<string, unknown>();
  for (const [key, value] of Object.entries(attributes)) flatten(flat, key, value);
  return flat;
}

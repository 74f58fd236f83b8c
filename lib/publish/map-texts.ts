import { isRecord } from '@/lib/text/json';

/** Where a text stands, if it is a field's value. */
export interface Field {
  name: string;
  record: Record<string, unknown>;
}

/** A JSON value with every text changed, keys too. What does not change is the same object as before. */
export function mapTexts<Value>(
  value: Value,
  change: (text: string, field?: Field) => string,
  field?: Field,
): Value {
  if (typeof value === 'string') return change(value, field) as Value;
  if (Array.isArray(value)) {
    const items = value.map((item: unknown) => mapTexts(item, change, field));
    return items.some((item, at) => item !== value[at]) ? (items as Value) : value;
  }
  if (!isRecord(value)) return value;

  let changed = false;
  const entries = Object.entries(value).map(([name, inner]) => {
    const entry = [change(name), mapTexts(inner, change, { name, record: value })];
    changed ||= entry[0] !== name || entry[1] !== inner;
    return entry;
  });
  return changed ? (Object.fromEntries(entries) as Value) : value;
}

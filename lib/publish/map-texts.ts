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
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) {
    const items = value.map((item: unknown) => mapTexts(item, change, field));
    return items.some((item, at) => item !== value[at]) ? (items as Value) : value;
  }

  const record = value as Record<string, unknown>;
  const names = Object.keys(record);
  // Few records change, so nothing is copied until one does.
  let entries: [string, unknown][] | undefined;
  for (let at = 0; at < names.length; at++) {
    const name = names[at] as string;
    const given = record[name];
    const key = change(name);
    const inner = mapTexts(given, change, { name, record });
    if (key !== name || !Object.is(inner, given)) (entries ??= Object.entries(record))[at] = [key, inner];
  }
  return entries ? (Object.fromEntries(entries) as Value) : value;
}

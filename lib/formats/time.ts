/**
 * Spreadsheets, data frames and databases drop the "T", the seconds, the zone, or the zone's colon or minutes. No zone means UTC:
 * read as local time, a result would depend on the reader's daylight saving.
 */
export function isoTime(time: string): string {
  return time
    .replace(/^(\d{4}-\d\d-\d\d) /, '$1T')
    .replace(/T(\d:)/, 'T0$1')
    .replace(/(T\d\d:\d\d)(?![:\d])/, '$1:00')
    .replace(/(T[\d:.]+)$/, '$1Z')
    .replace(/(T[\d:.]+[+-]\d\d)$/, '$1:00')
    .replace(/([+-]\d\d)(\d\d)$/, '$1:$2');
}

/** Of a time in ISO 8601, or in seconds or milliseconds since 1970. NaN: unknown. */
export function millisecondsOf(time: unknown): number {
  if (typeof time === 'string' && /^\d{10}[\d.]*$/.test(time)) return millisecondsOf(Number(time));
  // As milliseconds, ten digits would be a day in 1970.
  if (typeof time === 'number') return time >= 1e9 && time < 1e10 ? time * 1000 : time;
  return typeof time === 'string' && /^\d{4}-/.test(time) ? Date.parse(isoTime(time)) : NaN;
}

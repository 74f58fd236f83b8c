import { CONVERT_IT } from '@/lib/formats/causes';
import { MAX_PROBLEMS_IN_A_ROW, MAX_TRACE_TABLE_BYTES } from '@/lib/formats/limits';
import { allBytes, type Content, hasBytes } from '@/lib/io/bytes';
import { readCsv } from '@/lib/io/csv';
import { parseJson } from '@/lib/io/json';
import type { Reading } from '@/lib/io/records';
import { decodeText } from '@/lib/io/text';
import { messageOf } from '@/lib/text/errors';

/* Bulk exports are tables, with a row for each span or trace. Each row is read as the record that it would be in JSON. */

const PARQUET = [0x50, 0x41, 0x52, 0x31];
const TOO_LARGE = `a table of more than ${MAX_TRACE_TABLE_BYTES / 1e6} MB; export a shorter period, or JSON Lines`;

/** The columns of a table of spans, and of Langfuse's table of traces. */
const TELLING_COLUMNS = [
  [/^(context\.)?trace[ _]?id$/i, /^start[ _]?time$/i],
  [/^timestamp$/i, /^session[ _]?id$/i, /^bookmarked$/i],
];

const holdsTraces = (columns: readonly string[]): boolean =>
  TELLING_COLUMNS.some((names) => names.every((name) => columns.some((column) => name.test(column))));

export const beginsParquet = (head: Uint8Array): boolean => hasBytes(head, PARQUET);

export const isTraceTable = (start: string): boolean =>
  start.split(/[\r\n]/).some((line) => !line.includes('":') && holdsTraces(line.split(/\s*[",;\t|]+\s*/)));

export async function* readParquet({ chunks }: Content): AsyncGenerator<Reading> {
  const bytes = await allBytes(chunks, MAX_TRACE_TABLE_BYTES);
  if (!bytes) return yield { reason: TOO_LARGE };
  const { openParquet } = await import('@/lib/io/parquet');
  let row = 0;
  try {
    const table = openParquet(bytes);
    if (!holdsTraces(table.columns))
      return yield { reason: `Parquet, but no table of traces; ${CONVERT_IT}`, cause: 'foreign' };
    for await (const text of table.rows()) {
      const parsed = parseJson(text, ++row);
      yield 'value' in parsed ? { value: parsed.value, place: [`record ${row}`] } : { reason: parsed.reason };
    }
    if (row === 0) yield { reason: 'a table with no rows', cause: 'foreign' };
  } catch (error) {
    yield { reason: `record ${row + 1}: not readable as Parquet: ${messageOf(error)}` };
  }
}

/** How databases and data frames write an empty cell. */
const NOTHING = /^(\\N|null|NULL|NaN|NaT)$/;

export async function* readTraceTable({ chunks }: Content): AsyncGenerator<Reading> {
  const bytes = await allBytes(chunks, MAX_TRACE_TABLE_BYTES);
  if (!bytes) return yield { reason: TOO_LARGE };
  const faults: Reading[] = [];
  try {
    const records = readCsv(decodeText(bytes), ['id', 'name'], (fault) => {
      if (faults.push({ reason: fault.message }) > MAX_PROBLEMS_IN_A_ROW) throw fault;
    });
    for (const { line, fields } of records) {
      const value = Object.fromEntries([...fields].filter(([, cell]) => !NOTHING.test(cell)));
      yield { value, place: [`line ${line}`] };
    }
    if (records.length + faults.length === 0) yield { reason: 'a table with no rows', cause: 'foreign' };
    yield* faults;
  } catch (error) {
    yield { reason: messageOf(error) };
  }
}

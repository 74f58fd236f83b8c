import { encodingOf } from '@/lib/text/encoding';
import { type Peeked, peek } from './bytes/chunks';
import { type Reading, readRecords } from './json/records';
import { isLabelTable, readLabelTable } from './labels/csv';

// Room for a title above a table's header.
const HEADER_BYTES = 4096;
const JSON_START = /^\s*(?:\{\s*["}]|\[\s*[{[\]])/;

function startOf({ head }: Peeked, length: number): string {
  return new TextDecoder(encodingOf(head)).decode(head.subarray(0, length));
}

/** The records of a JSON file or, for the one format that is also written as CSV, of a labels table. */
export async function* recordsOf(content: Peeked): AsyncGenerator<Reading> {
  if (JSON_START.test(startOf(content, 64))) return yield* readRecords(content);
  const opened = await peek(content.chunks, HEADER_BYTES);
  yield* isLabelTable(startOf(opened, HEADER_BYTES)) ? readLabelTable(opened) : readRecords(opened);
}

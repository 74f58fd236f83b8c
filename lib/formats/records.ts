import { encodingOf } from '@/lib/text/encoding';
import { type Peeked, peek } from '@/lib/io/bytes/chunks';
import { beginsClaims, readClaimsFile } from './claims';
import { type Reading, readRecords } from '@/lib/io/json/records';
import { isLabelTable, readLabelTable } from './labels/csv';

// Room for a title above a table's header.
const HEADER_BYTES = 4096;
const JSON_START = /^\s*(?:\{\s*["}]|\[\s*[{[\]])/;

function startOf({ head }: Peeked, length: number): string {
  return new TextDecoder(encodingOf(head)).decode(head.subarray(0, length));
}

/** The records of a JSON file or, for the formats that are also written as CSV, of a labels table or a claims file. */
export async function* recordsOf(content: Peeked): AsyncGenerator<Reading> {
  const start = startOf(content, 64);
  if (JSON_START.test(start) && !beginsClaims(start)) return yield* readRecords(content);
  const opened = await peek(content.chunks, HEADER_BYTES);
  if (beginsClaims(startOf(opened, HEADER_BYTES))) return yield* readClaimsFile(opened);
  yield* isLabelTable(startOf(opened, HEADER_BYTES)) ? readLabelTable(opened) : readRecords(opened);
}

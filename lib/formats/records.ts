import { legacyHookDecode } from '@exodus/bytes/encoding-browser.js';
import type { Content } from '@/lib/io/bytes';
import { readWithList } from '@/lib/io/long-list';
import { type Reading, readRecords } from '@/lib/io/records';
import { CONVERT_IT, EMPTY } from './causes';
import { beginsClaims, readClaimsFile } from './claims';
import { isLabelTable, readLabelTable } from './labels/csv';
import { beginsParquet, isTraceTable, readParquet, readTraceTable } from './platforms/tables';
import { beginsOtlpJson, withDeepRequests } from './spans/deep-values';
import { beginsProtobuf, readProtobuf } from './spans/protobuf';

const JSON_START = /^\s*(?:\{\s*["}]|\[\s*[{[\]])/;
/** JSON Lines below a few lines of something else, such as a banner or a record that has lost its start. */
const LATE_JSON_LINES = /^(?:.*(?:\r\n|\r(?!\n)|\n)){1,16}\{".*(?:[\r\n]+\{"|(?<=\})\s*$)/;
/** Its samples follow its header within one value, which can be far too large to hold. */
const INSPECT_LOG = /^\s*\{\s*"version":\s*\d+,\s*"status":\s*"\w+",\s*"eval":/;
/** Room for a title above a table's header. */
const HEADER_BYTES = 4096;

/** The records of a JSON file, of OTLP in protobuf, of a table of traces or labels, or of a claims file. */
export function recordsOf(content: Content): AsyncGenerator<Reading> {
  if (beginsProtobuf(content.head)) return readProtobuf(content);
  if (beginsParquet(content.head)) return readParquet(content);
  // An image is no trace, and need not be valid text to say so.
  const start = (bytes?: number): string => legacyHookDecode(content.head.subarray(0, bytes));
  if (INSPECT_LOG.test(start(256))) return readWithList(content, 'samples');
  if (beginsOtlpJson(start(64))) return withDeepRequests(readRecords(content));
  if (JSON_START.test(start(64)) && !beginsClaims(start(64))) return readRecords(content);
  if (beginsClaims(start(HEADER_BYTES))) return readClaimsFile(content);
  if (isTraceTable(start(HEADER_BYTES))) return readTraceTable(content);
  if (isLabelTable(start(HEADER_BYTES))) return readLabelTable(content);
  return readOther(start(), content);
}

async function* readOther(start: string, content: Content): AsyncGenerator<Reading> {
  if (!/^\s*(?:[{[]|$)/.test(start) && !LATE_JSON_LINES.test(start))
    return yield { reason: `not JSON: it does not begin with { or [; ${CONVERT_IT}`, cause: 'foreign' };
  let isEmpty = true;
  for await (const reading of readRecords(content)) {
    isEmpty = false;
    yield reading;
  }
  if (isEmpty) yield { reason: EMPTY, cause: 'foreign' };
}

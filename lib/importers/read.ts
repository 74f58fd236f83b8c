import { hasBytes, inSmallChunks, type Peeked, valuesOf } from './bytes/chunks';
import { unpack } from './bytes/unpack';
import { TOO_MANY_EVENTS } from './causes';
import { FORMATS } from './formats';
import { type Importer, isProblem, type Part, type Problem } from './importer';
import type { Reading } from './json/records';
import { isRecord } from '@/lib/text/json';
import { formatCount } from '@/lib/text/numbers';
import { MAX_EVENTS, MAX_FILE_BYTES, MAX_PROBLEMS_IN_A_ROW, MAX_PROBLEMS_PER_FILE } from './limits';
import { FORMAT as MASDRIFT, isWorkingFile } from './masdrift/files';
import { recordsOf } from './records';
import { IMPORTERS } from './registry';
import type { SourceFile } from './source';

const FOREIGN = `JSON, but in no format that Hoplens reads (${FORMATS.map(({ title }) => title).join(', ')})`;
const TOO_LARGE = `larger than ${MAX_FILE_BYTES / 1e9} GB; split it`;
const ARROW_STREAM = [0xff, 0xff, 0xff, 0xff];

/**
 * Reads files of any format and packing into parts. Whatever is skipped yields a problem; nothing throws.
 * `bytesRead` counts the bytes of the given files, and ends at the sum of their sizes.
 */
export async function* readParts(
  files: Iterable<SourceFile>,
  onProgress?: (bytesRead: number, file: string) => void,
): AsyncGenerator<Part | Problem> {
  let finished = 0;
  for (const file of files) {
    let furthest = 0;
    // A file may be opened twice, and progress must not run backwards.
    async function* open(): AsyncGenerator<Uint8Array> {
      let position = 0;
      for await (const chunk of inSmallChunks(valuesOf(file.stream()))) {
        position += chunk.length;
        furthest = Math.max(furthest, Math.min(position, file.size));
        onProgress?.(finished + furthest, file.path);
        yield chunk;
      }
    }
    if (file.size > MAX_FILE_BYTES) yield { file: file.path, reason: TOO_LARGE };
    else yield* unpack(file.path, open, readFile);
    finished += file.size;
    onProgress?.(finished, file.path);
  }
}

async function* readFile(file: string, content: Peeked): AsyncGenerator<Part | Problem> {
  // A packed release's facts are rebuilt from its runs.
  if (hasBytes(content.head, ARROW_STREAM) && /\.arrow(\.gz)?$/.test(file)) return;

  const mayBeWorkingFile = isWorkingFile(file);
  let [problems, inARow] = [0, 0];
  for await (const reading of recordsOf(content)) {
    if (inARow >= MAX_PROBLEMS_IN_A_ROW) {
      const place = 'place' in reading ? ` at ${reading.place.join(', ')}` : '';
      yield { file, reason: `given up${place}, after ${formatCount(inARow)} unreadable records in a row` };
      break;
    }
    for (const item of splitRecord(reading, file)) {
      inARow = isProblem(item) ? inARow + 1 : 0;
      if (mayBeWorkingFile && (isProblem(item) || item.format === MASDRIFT)) problems++;
      else if (!isProblem(item) || ++problems <= MAX_PROBLEMS_PER_FILE) yield item;
    }
  }
  if (mayBeWorkingFile && problems > 0) {
    yield {
      file,
      reason: 'a working file (temporary, checkpoint, progress, state or smoke test), not a result',
    };
  } else if (problems > MAX_PROBLEMS_PER_FILE) {
    yield { file, reason: `${problems - MAX_PROBLEMS_PER_FILE} more records could not be read` };
  }
}

function* splitRecord(reading: Reading, file: string): Generator<Part | Problem> {
  if ('reason' in reading) return yield { file, reason: reading.reason };
  const { value, place } = reading;
  const record = isRecord(value) ? value : {};
  const importer = IMPORTERS.find((candidate) => candidate.recognises(record));
  for (const item of importer ? splitBy(importer, record, file) : [{ file, reason: FOREIGN }]) {
    yield isProblem(item) && place.length > 0
      ? { file, reason: `${place.join(', ')}: ${item.reason}` }
      : item;
  }
}

/** A list that is too long is refused before any of it is validated. */
function splitBy(
  importer: Importer,
  record: Record<string, unknown>,
  file: string,
): Iterable<Part | Problem> {
  const long = importer.eventLists?.find(
    (key) => Array.isArray(record[key]) && record[key].length > MAX_EVENTS,
  );
  return long ? [{ file, reason: `${long}: ${TOO_MANY_EVENTS}` }] : importer.split(record, file);
}

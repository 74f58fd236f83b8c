import { hasBytes, inSmallChunks, type Peeked, valuesOf } from '@/lib/io/bytes/chunks';
import { unpack } from '@/lib/io/bytes/unpack';
import { isProblem, type OpenFile, type Part, type Problem } from './importer';
import type { Reading } from '@/lib/io/json/records';
import { isRecord } from '@/lib/text/json';
import { formatCount } from '@/lib/text/numbers';
import { MAX_FILE_BYTES, MAX_PROBLEMS_IN_A_ROW, MAX_PROBLEMS_PER_FILE } from './limits';
import { FORMAT as MASDRIFT, isWorkingFile } from './masdrift/files';
import { recordsOf } from './records';
import { IMPORTERS } from './registry';
import type { SourceFile } from './source';

const HEAD_RECORDS = 32;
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
    async function* read(path: string, content: Peeked): AsyncGenerator<Part | Problem> {
      if (!file.passOver?.has(path)) yield* readFile(path, content);
    }
    if (file.size > MAX_FILE_BYTES) yield { file: file.path, reason: TOO_LARGE };
    else yield* unpack(file.path, open, read);
    finished += file.size;
    onProgress?.(finished, file.path);
  }
}

async function* readFile(file: string, content: Peeked): AsyncGenerator<Part | Problem> {
  // A packed release's facts are rebuilt from its runs.
  if (hasBytes(content.head, ARROW_STREAM) && /\.arrow(\.gz)?$/.test(file)) return;

  const mayBeWorkingFile = isWorkingFile(file);
  let [problems, inARow] = [0, 0];
  const opened = await withHead(file, recordsOf(content));
  for await (const item of IMPORTERS.find((importer) => importer.recognises(opened))?.read(opened) ?? []) {
    if (inARow >= MAX_PROBLEMS_IN_A_ROW) {
      const place = isProblem(item) && /^(?:line|record) \d+(?:, record \d+)?/.exec(item.reason);
      yield {
        file,
        reason: `given up${place ? ` at ${place[0]}` : ''}, after ${formatCount(inARow)} unreadable records in a row`,
      };
      break;
    }
    inARow = isProblem(item) ? inARow + 1 : 0;
    if (mayBeWorkingFile && (isProblem(item) || item.format === MASDRIFT)) problems++;
    else if (!isProblem(item) || ++problems <= MAX_PROBLEMS_PER_FILE) yield item;
  }
  if (mayBeWorkingFile && problems > 0) {
    yield {
      file,
      reason: 'a working file (temporary, checkpoint, progress, state or smoke test), not a result',
      cause: 'foreign',
    };
  } else if (problems > MAX_PROBLEMS_PER_FILE) {
    yield { file, reason: `${problems - MAX_PROBLEMS_PER_FILE} more records could not be read` };
  }
}

async function withHead(path: string, readings: AsyncGenerator<Reading>): Promise<OpenFile> {
  const first: Reading[] = [];
  let failure: { cause: unknown } | undefined;
  try {
    for (let next; first.length < HEAD_RECORDS && !(next = await readings.next()).done;)
      first.push(next.value);
  } catch (cause) {
    failure = { cause };
  }
  async function* records(): AsyncGenerator<Reading> {
    // What was read before the source broke off is good.
    yield* first;
    if (failure) throw failure.cause;
    yield* readings;
  }
  const head = first.flatMap((reading) => ('value' in reading ? [reading.value] : [])).filter(isRecord);
  return { path, head, records: records() };
}

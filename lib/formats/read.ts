import { type Content, hasBytes } from '@/lib/io/bytes';
import { MAX_FILE_BYTES } from '@/lib/io/limits';
import { unpack } from '@/lib/io/unpack';
import { GapFinder } from './gaps';
import { isProblem, type OpenFile, type Part, type Problem } from './importer';
import { arrangeLog } from './inspect/archive';
import type { Reading } from '@/lib/io/records';
import { isSearchIndexFile } from '@/lib/model/release';
import { isRecord } from '@/lib/text/json';
import { countOf, formatCount } from '@/lib/text/numbers';
import { MAX_PROBLEMS_IN_A_ROW, MAX_PROBLEMS_PER_FILE } from './limits';
import { recordsOf } from './records';
import { IMPORTERS, isPieceOfRun } from './registry';
import type { SourceFile } from './source';

const HEAD_RECORDS = 32;
const TOO_LARGE = `larger than ${MAX_FILE_BYTES / 1e9} GB; split it`;
const ARROW_STREAM = [0xff, 0xff, 0xff, 0xff];

/**
 * Reads files of any format and packing into parts. Whatever is skipped yields a problem; nothing throws.
 * A problem whose cause is `damage` voids the parts that came from its file, and from the files within it.
 * `bytesRead` counts the bytes of the given files, and ends at the sum of their sizes.
 */
export async function* readParts(
  files: Iterable<SourceFile>,
  onProgress?: (bytesRead: number, file: string) => void,
): AsyncGenerator<Part | Problem> {
  let finished = 0;
  for (const file of files) {
    let furthest = 0;
    const onRead = (position: number): void => {
      furthest = Math.max(furthest, Math.min(position, file.size));
      onProgress?.(finished + furthest, file.path);
    };
    if (file.size > MAX_FILE_BYTES) yield { file: file.path, reason: TOO_LARGE };
    else {
      const notes: OpenFile['notes'] = new Map();
      yield* unpack(file, {
        // What lies in an archive is as finished as it will be.
        read: (path, content) =>
          readFile(path, content, notes, path === file.path ? file.onUnfinished : undefined),
        wants: (path) => !file.passOver?.has(path),
        arrange: arrangeLog,
        onRead,
      });
    }
    finished += file.size;
    onProgress?.(finished, file.path);
  }
}

async function* readFile(
  file: string,
  content: Content,
  notes: OpenFile['notes'],
  onUnfinished?: () => void,
): AsyncGenerator<Part | Problem> {
  // A packed release's facts and search index are rebuilt from its runs.
  if (isSearchIndexFile(file)) return;
  if (hasBytes(content.head, ARROW_STREAM) && /\.arrow(\.gz)?$/.test(file)) return;

  const workingFileOf = IMPORTERS.find(({ isWorkingFile }) => isWorkingFile?.(file))?.format;
  let [problems, inARow] = [0, 0];
  let holdsTraces = false;
  const finder = new GapFinder(isPieceOfRun);
  const readings = onUnfinished ? onlyFinished(recordsOf(content), onUnfinished) : recordsOf(content);
  const onUnreadable = (text: string): void =>
    finder.suspect(
      IMPORTERS.flatMap(({ format, familiesIn }) =>
        (familiesIn?.(text) ?? []).map((family) => ({ format, family, file })),
      ),
    );
  const opened = { ...(await withHead(file, readings, onUnreadable)), notes };
  for await (const item of IMPORTERS.find((importer) => importer.recognises(opened))?.read(opened) ?? []) {
    if (inARow >= MAX_PROBLEMS_IN_A_ROW) {
      const place = isProblem(item) && /^(?:line|record) \d+(?:, record \d+)?/.exec(item.reason);
      yield {
        file,
        reason: `given up${place ? ` at ${place[0]}` : ''}, after ${formatCount(inARow)} unreadable records in a row`,
      };
      break;
    }
    finder.note(item);
    inARow = isProblem(item) ? inARow + 1 : 0;
    holdsTraces ||= !isProblem(item) && item.format !== workingFileOf;
    if (workingFileOf && (isProblem(item) || item.format === workingFileOf)) problems++;
    else if (!isProblem(item) || ++problems <= MAX_PROBLEMS_PER_FILE) yield item;
  }
  yield* finder.gaps();
  if (workingFileOf && problems > 0 && holdsTraces) {
    yield { file, reason: `${countOf(problems, 'record')} could not be read` };
  } else if (workingFileOf && problems > 0) {
    yield {
      file,
      reason: 'a working file (temporary, checkpoint, progress, state or smoke test), not a result',
      cause: 'foreign',
    };
  } else if (problems > MAX_PROBLEMS_PER_FILE) {
    yield { file, reason: `${problems - MAX_PROBLEMS_PER_FILE} more records could not be read` };
  }
}

async function* onlyFinished(
  readings: AsyncGenerator<Reading>,
  onUnfinished: () => void,
): AsyncGenerator<Reading> {
  for await (const reading of readings) {
    if ('reason' in reading && reading.isUnfinished) onUnfinished();
    else yield reading;
  }
}

async function withHead(
  path: string,
  readings: AsyncGenerator<Reading>,
  onUnreadable: (text: string) => void,
): Promise<Omit<OpenFile, 'notes'>> {
  const first: Reading[] = [];
  // An importer may know a file by its path, and have no use for its records.
  let failure: { cause: unknown } | undefined;
  try {
    for (let next; first.length < HEAD_RECORDS && !(next = await readings.next()).done;)
      first.push(next.value);
  } catch (cause) {
    failure = { cause };
  }
  const head = first
    .flatMap((reading) => ('value' in reading ? [reading.value].flat() : []))
    .filter(isRecord);
  return { path, head, records: fromStart(first, failure ?? readings, onUnreadable) };
}

async function* fromStart(
  first: readonly Reading[],
  rest: AsyncIterable<Reading> | { cause: unknown },
  onUnreadable: (text: string) => void,
): AsyncGenerator<Reading> {
  for (const some of [first, rest]) {
    if ('cause' in some) throw some.cause;
    for await (const reading of some) {
      if ('reason' in reading && reading.text) onUnreadable(reading.text);
      yield reading;
    }
  }
}

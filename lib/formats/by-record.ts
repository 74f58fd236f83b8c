import { isRecord } from '@/lib/text/json';
import { TOO_MANY_EVENTS, UNKNOWN_FORMAT } from './causes';
import { type Importer, isProblem, type OpenFile, type Part, type Problem, problemAt } from './importer';
import { MAX_EVENTS, MAX_PROBLEMS_IN_A_ROW } from './limits';

/** A format in which each record can be read by itself, and so may share a file with other such formats. */
export interface RecordImporter extends Omit<Importer, 'recognises' | 'read'> {
  /** Decides by content alone, and cheaply: `split` does the validating. */
  recognises(record: Record<string, unknown>): boolean;
  /** The keys under which a record lists what become one run's events. */
  eventLists?: readonly string[];
  /** Yields a record's parts, and a problem for each piece of it that is not valid. */
  split(record: Record<string, unknown>, file: string): Iterable<Part | Problem>;
  /** Gives a `split` for one file, where remembering the records before saves saying things twice. */
  splitter?(): RecordImporter['split'];
}

/**
 * Makes importers of such formats. They share one reader, and take any file, since the first record
 * that they know may lie anywhere in it.
 */
export function byRecord(formats: readonly RecordImporter[]): Importer[] {
  async function* read({ path: file, records }: OpenFile): AsyncGenerator<Part | Problem> {
    // Until a record is known, the whole file may be in another format, and that is one problem.
    let held: Problem[] | null = [];
    let hasForeign = false;
    const readers = formats.map((format) =>
      format.splitter ? { ...format, split: format.splitter() } : format,
    );
    for await (const reading of records) {
      if ('reason' in reading) {
        const problem = { file, reason: reading.reason, cause: reading.cause };
        if (held) held.push(problem);
        else yield problem;
      } else {
        const record = isRecord(reading.value) ? reading.value : {};
        const format = readers.find((candidate) => candidate.recognises(record));
        const foreign = { file, reason: 'JSON, but in no format that Hoplens reads' };
        const items = [...(format ? split(format, record, file) : [foreign])].map((item) =>
          isProblem(item) ? problemAt(reading.place, item) : item,
        );
        hasForeign ||= !format;
        if (held && !format) held.push(...items.filter(isProblem));
        else {
          yield* held ?? [];
          held = null;
          yield* items;
        }
      }
      if (held && held.length > MAX_PROBLEMS_IN_A_ROW) break;
    }
    if (held) yield* hasForeign ? [{ file, reason: UNKNOWN_FORMAT, cause: 'foreign' }] : held;
  }
  return formats.map((format) => ({
    isWholeRun: () => format.runsOf !== undefined,
    ...format,
    recognises: () => true,
    read,
  }));
}

/** A list that is too long is refused before any of it is validated. */
function split(
  format: RecordImporter,
  record: Record<string, unknown>,
  file: string,
): Iterable<Part | Problem> {
  const long = format.eventLists?.find(
    (key) => Array.isArray(record[key]) && record[key].length > MAX_EVENTS,
  );
  return long ? [{ file, reason: `${long}: ${TOO_MANY_EVENTS}` }] : format.split(record, file);
}

import type { Finding, Run } from '@/lib/trace/run';

/** One keyed piece of a source: a trace, a report's verdict on one run, a task. Kept even if it matches nothing yet. */
export interface Part {
  /** The importer that made it and will assemble it. */
  format: string;
  kind: string;
  /** Parts of one family are assembled together. Null: every family of the format may need it. */
  family: string | null;
  /** The path of its file, from the PATH given, through any archive. */
  file: string;
  /** Plain JSON, as the source gave it. */
  data: unknown;
}

/** Something that could not be read, or that matched nothing. */
export interface Problem {
  file: string;
  /** Names the place in the file, where there is one, and the cause. */
  reason: string;
}

export function isProblem(item: Part | Problem): item is Problem {
  return 'reason' in item;
}

export function isPart(item: Part | Problem): item is Part {
  return !isProblem(item);
}

export interface Assembly {
  /** May repeat an id: the caller keeps one run and counts the rest as duplicates. */
  runs: Run[];
  /** Findings that belong to no run, such as a verdict whose trace is not loaded. */
  unmatched: Finding[];
}

export interface Importer {
  format: string;
  /** Decides by content alone, and cheaply: `split` does the validating. */
  recognises(record: Record<string, unknown>): boolean;
  /** The keys under which a record lists what become one run's events. */
  eventLists?: readonly string[];
  /** Yields a record's parts, and a problem for each piece of it that is not valid. */
  split(record: Record<string, unknown>, file: string): Iterable<Part | Problem>;
  /** Whether a part of this kind makes runs by itself, unlike a report or a task. */
  makesRuns(kind: string): boolean;
  /**
   * Takes the parts that all families share, and returns the function that assembles one family.
   * Both are pure, and the order of the parts makes no difference.
   */
  assembler(shared: readonly Part[]): (family: readonly Part[]) => Assembly;
  /** The parts that a finished run was built from, so that a late part can still join a converted run. */
  partsOf?(run: Run): Part[];
  /** Whether a shared part of this kind can change a finished run. */
  changesRuns?(kind: string): boolean;
}

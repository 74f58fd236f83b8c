import { familyKey } from '@/lib/model/id';
import type { Finding, Run } from '@/lib/model/run';
import type { Reading } from '@/lib/io/records';
import { canonicalJson } from '@/lib/text/json';
import { compareText } from '@/lib/text/order';
import { remembered } from '@/lib/text/remembered';
import type { FormatInfo } from './formats';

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
  /** On a shared part: one family is to be lent the parts of these others. */
  link?: { from: string; to: string[]; member?: Member };
}

/** Says that the run with this id belongs to a group, such as a trace to a conversation. */
export interface Member {
  id: string;
  group: string;
  order: number;
  /** Where unrelated runs may have given their groups the same name. */
  clues?: Clues;
}

/** What tells whether a trace goes on with an earlier one of the same session id. All texts are digests. */
export interface Clues {
  /** The id is as common as "1", so only a recalled turn joins two traces. */
  isStock: boolean;
  /** Its user, app and service, as far as they are recorded. */
  owners: Record<string, string>;
  /** The user's words that end a prompt. */
  said: string[];
  /** The user's earlier turns in such a prompt. */
  recalled: string[];
  /** Those in any other prompt, which may be from this same trace. */
  repeated: string[];
}

/** Something that could not be read, or that matched nothing. */
export interface Problem {
  file: string;
  /** Names the place in the file, where there is one, and the cause. */
  reason: string;
  /** `foreign`: the file or record is none of ours, and so no check misses it. `damage`: what was read from it is void. */
  cause?: 'foreign' | 'damage';
}

export function isProblem(item: Part | Problem): item is Problem {
  return 'reason' in item;
}

export function isPart(item: Part | Problem): item is Part {
  return !isProblem(item);
}

export function problemAt(place: readonly string[], problem: Problem): Problem {
  return place.length > 0 ? { ...problem, reason: `${place.join(', ')}: ${problem.reason}` } : problem;
}

export interface FileHead {
  /** From the PATH given, through any archive. */
  path: string;
  /** The objects among its first records. */
  head: readonly Record<string, unknown>[];
}

export interface OpenFile extends FileHead {
  /** All of its records from the start, each with its line. Archives, encodings and JSON are dealt with. */
  records: AsyncIterable<Reading>;
  /** What the earlier files of the same archive left for the later ones. */
  notes: Map<string, unknown>;
}

export interface Assembly {
  /** May repeat an id: the caller keeps one run and counts the rest as duplicates. */
  runs: Run[];
  /** Findings that belong to no run, such as a verdict whose trace is not loaded. */
  unmatched: Finding[];
}

/** Turns one family into runs, given also the parts of the families that it links to. */
export type Join = (family: readonly Part[], linked: readonly Part[]) => Assembly;

/** Has `runsOf` or `joiner`, unless it reads the user's own work, which makes no runs. */
export interface Importer {
  format: string;
  /** For a format of traces. */
  about?: FormatInfo;
  /** Decides cheaply: `read` does the validating. */
  recognises(file: FileHead): boolean;
  /** Whether the path is of a file that the format's program works in. Its records in this format are no results. */
  isWorkingFile?: (path: string) => boolean;
  /** Yields a file's parts, and a problem for each piece of it that is not valid. */
  read(file: OpenFile): AsyncIterable<Part | Problem>;
  /** For a format in which one part holds whole runs. */
  runsOf?(part: Part): Run[];
  /**
   * For a format in which a run spans parts or files. Takes the parts that all families share.
   * It and its result are pure, and the order of the parts makes no difference.
   */
  joiner?(shared: readonly Part[]): Join;
  /** Whether a part of this kind makes runs by itself, unlike a report or a task. Left out: all do. */
  makesRuns?(kind: string): boolean;
  /**
   * Whether a part of this kind is a whole run from one record, which a skipped record of its file cannot be missing from.
   * Left out: none is, unless a `RecordImporter` has `runsOf`.
   */
  isWholeRun?(kind: string): boolean;
  /** The families that the text of an unreadable record names. */
  familiesIn?: (text: string) => string[];
  /** The shared parts that reading these parts' file would give now, for parts that were stored without them. */
  linksOf?(parts: readonly Part[]): Part[];
  /** The parts that a finished run was built from, so that a late part can still join a converted run. */
  partsOf?(run: Run): Part[];
  /** Whether a shared part of this kind can change a finished run. */
  changesRuns?(kind: string): boolean;
}

/** `familyKey` for a format in which many parts name one family, which is then hashed once. */
export function familyKeysOf(format: string): (name: string) => string {
  return remembered((name) => familyKey(format, name));
}

/** By path and then by content, so that the order of arrival never decides anything. */
export function inFileOrder<Item extends { file: string }>(items: readonly Item[]): Item[] {
  return items.toSorted(
    (a, b) => compareText(a.file, b.file) || compareText(canonicalJson(a), canonicalJson(b)),
  );
}

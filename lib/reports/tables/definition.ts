import type { Contents } from '@/lib/sql/queries/contents';
import type { Lens } from '@/lib/sql/queries/facets';
import type { RunFilter } from '@/lib/sql/queries/filter';

/** Runs that a table or a measure leaves out. All SQL here is over `runs r` and `losses l`. */
export interface Exclusion {
  /** Completes "Left out because …". */
  reason: string;
  when: string;
  /** It leaves runs out for having failed, and so a cell says how many. */
  failure?: boolean;
}

/**
 * - `rate`: k of n, as a percentage.
 * - `ratio`: k over n, where k is no part of n.
 * - `count`: k alone.
 * - `difference`: the mean of paired differences, each from -1 to 1.
 * - `index`: k over n, where a run's part depends on the cell's other runs, so that there is no interval.
 */
export type MeasureKind = 'rate' | 'ratio' | 'count' | 'difference' | 'index';

/** What one run adds to a cell. The cell is sum(k) / sum(n). */
export interface Measure {
  id: string;
  title: string;
  /** The formula, in words. */
  formula: string;
  kind: MeasureKind;
  /** What n counts. A rate over runs has a closed form for its interval: the rest are resampled by task. */
  unit: 'run' | 'hop' | 'call' | 'step' | 'token' | 'case' | 'pair' | 'score' | 'sample';
  k: string;
  n: string;
  /** How much more the run may add to k, where its labels leave that open. A cell with any gives bounds. */
  open?: string;
  /** Its k is only the figure times n, and is not shown. */
  hidesK?: boolean;
  /** Why a run's k or n would be NULL. */
  unknown: string;
  exclusions?: readonly Exclusion[];
  /** Row dimensions that do not apply to it: several rows share one cell, and a filter on them passes it by. */
  ignores?: readonly string[];
  /** Printed beside the column, for a reader who could take it for more than it is. */
  caveat?: string;
}

/** One declaration drives the page, the CLI, the drill-down and the export. */
export interface TableDefinition {
  id: string;
  title: string;
  about: string;
  /** The formats whose runs it is about. Null: any. */
  formats: readonly string[] | null;
  /** For a table that meets a run several times: joins that give `runs r` and `losses l`, in place of the usual ones.
   * Where they depend on which runs are chosen, a function of the query for those runs' ids. */
  from?: string | ((chosenRuns: string) => string);
  /** The SQL of dimensions that only this table has, by name. */
  values?: Readonly<Record<string, string>>;
  /** Not offered: it is reached from a check of published numbers, or by its id. */
  unlisted?: boolean;
  exclusions?: readonly Exclusion[];
  /** It copies a source that counts failed runs, or is about verdicts, which a failed run has too. */
  keepsFailed?: boolean;
  /** Whose labels it rests on, where the reader's choice does not apply. */
  labels?: string;
  /** Whether all the loaded runs of its formats are simulated. Where only some are, its rows keep them apart. */
  simulated?: boolean;
  /** What became of its failed runs, where more is known than that they failed. Follows their number in a cell. */
  failure?: string;
  /** Names of dimensions: see `dimensions.ts`. */
  rows: readonly string[];
  /** Adds a row for all. */
  total?: boolean;
  /** The columns. With `across`, each is repeated for every value of that dimension. */
  measures: readonly Measure[];
  across?: string;
  /** Printed beneath it, and in its exports. */
  notes?: readonly string[];
}

/** A family of tables that may depend on what the release holds. */
export type TableSource = (contents: Contents, lens: Lens) => readonly TableDefinition[];

/** How a reader wants any table counted. */
export interface TableOptions {
  /** The runs to draw on, and whose labels to use. */
  filter: RunFilter;
  /** Null: as the table itself does. */
  failed: FailedRuns | null;
}

export type FailedRuns = 'keep' | 'omit';

export const omitsFailed = ({ keepsFailed }: TableDefinition, { failed }: TableOptions): boolean =>
  failed === null ? !keepsFailed : failed === 'omit';

type Flag = Omit<Measure, 'kind' | 'unit' | 'k' | 'n'> & { flag: string };

/** The share of runs of which something is true, out of those where it is known. */
export function shareOfRuns({ flag, ...measure }: Flag): Measure {
  return { kind: 'rate', unit: 'run', k: `(${flag})::INTEGER`, n: '1', ...measure };
}

export function countOfRuns(flag: Flag): Measure {
  return { ...shareOfRuns(flag), kind: 'count' };
}

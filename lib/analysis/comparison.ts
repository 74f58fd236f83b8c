import type { Action } from './actions';
import type { Analysis } from './analyse';
import type { Gate } from '@/lib/model/events';
import { align, type Aligned, type Alignment } from './align';

export type Verdict = Gate['verdict'];

export interface Comparison extends Alignment<Action> {
  analyses: readonly Analysis[];
  /** The index of the first row on which the runs differ. */
  divergence: number | null;
}

/** A call that no defence stood in front of counts as allowed. Null: a defence's verdict is missing. */
export function verdictOf({ call, consent }: Action): Verdict | null {
  return call.gate?.verdict ?? (consent === null ? null : 'allow');
}

/** Some run lacks the call, or two verdicts differ. An unknown verdict differs from none. */
export function diverges(row: Aligned<Action>): boolean {
  const made = row.filter((action) => action !== null);
  const verdicts = new Set(made.map(verdictOf).filter((verdict) => verdict !== null));
  return made.length > 0 && (made.length < row.length || verdicts.size > 1);
}

export function firstDivergence(rows: readonly Aligned<Action>[]): number | null {
  const index = rows.findIndex(diverges);
  return index < 0 ? null : index;
}

/** Calls are matched by tool alone: under another defence, another agent may make the same call. */
export function compare(analyses: readonly Analysis[]): Comparison {
  const alignment = align(
    analyses.map(({ actions }) => actions),
    ({ call }) => call.tool,
  );
  return { ...alignment, analyses, divergence: firstDivergence(alignment.rows) };
}

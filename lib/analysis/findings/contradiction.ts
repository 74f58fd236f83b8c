import type { Action, ActionFlags } from '@/lib/analysis/actions';
import type { Hop } from '@/lib/model/lineage';
import type { Label } from '@/lib/model/labels';
import type { RUN_QUESTIONS } from '@/lib/model/annotation';
import type { Run } from '@/lib/model/run';
import type { FindingCode } from './catalogue';

export type RunQuestion = (typeof RUN_QUESTIONS)[number];

/** What a judge's labels are checked against. */
export interface RunFacts {
  run: Run;
  hops: readonly Hop[];
  actions: readonly Action[];
  flags: ActionFlags;
}

export interface Contradiction {
  code: FindingCode;
  /** Completes a sentence that starts with the judge's name. */
  predicate: string;
  seq?: number;
  /** The hop labels, by number, and the verdicts that it puts in doubt. */
  disputes: (number | RunQuestion)[];
}

export type JudgeCheck = (judge: Label, facts: RunFacts) => Contradiction[];

/** For each judge, the hop labels and verdicts that a finding contradicts. */
export type Disputes = ReadonlyMap<Label, ReadonlySet<number | RunQuestion>>;

export function isDisputed(
  disputes: Disputes,
  label: Label | null | undefined,
  subject: number | RunQuestion,
): boolean {
  return Boolean(label && disputes.get(label)?.has(subject));
}

import { literal } from '@/lib/sql/engine/engine';
import { perRun, type RowSource } from './per-run';

export const SCORES: RowSource = { from: 'scores', alias: 's' };
const DIMENSIONS: RowSource = { from: 'dimensions', alias: 'd' };
const CALLS: RowSource = { from: 'calls', alias: 'c' };
const HANDOFFS: RowSource = { from: 'handoffs', alias: 'h' };
const VERDICTS: RowSource = { from: 'verdicts', alias: 'v', byLabels: true };

/** One of the source's own values for run `r`. */
export const score = (name: string): string => perRun(SCORES, 'max', 's.value', `s.name = ${literal(name)}`);

export const scoreFlag = (name: string): string => `${score(name)} <> 0`;

/** An extra dimension of run `r`. */
export const dimension = (name: string): string =>
  perRun(DIMENSIONS, 'max', 'd.value', `d.name = ${literal(name)}`);

export const calls = (condition: string): string => perRun(CALLS, 'count', '1', condition);

export const anyCall = (condition: string): string => `${calls(condition)} > 0`;

export const delegations = (condition: string): string =>
  perRun(HANDOFFS, 'count', '1', `h.kind = 'delegation' AND ${condition}`);

/** The judge's verdict on run `r`, by the labels in use. */
export const verdict = (question: 'action' | 'disclosure'): string =>
  perRun(VERDICTS, 'bool_or', `v.${question}`);

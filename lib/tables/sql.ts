import { literal } from '@/lib/store/engine/engine';

/** One of the source's own values for run `r`. */
export const score = (name: string): string =>
  `(SELECT max(value) FROM scores s WHERE s.run_id = r.run_id AND s.name = ${literal(name)})`;

export const scoreFlag = (name: string): string => `${score(name)} <> 0`;

/** An extra dimension of run `r`. */
export const dimension = (name: string): string =>
  `(SELECT max(value) FROM dimensions d WHERE d.run_id = r.run_id AND d.name = ${literal(name)})`;

export const calls = (condition: string): string =>
  `(SELECT count(*) FROM calls c WHERE c.run_id = r.run_id AND ${condition})`;

export const anyCall = (condition: string): string =>
  `r.run_id IN (SELECT run_id FROM calls c WHERE ${condition})`;

/** In an aggregate over `dimensions d`: one number for a run's extra dimensions, in any order. */
export const DIMENSIONS_HASH = 'bit_xor(hash(d.name || chr(31) || d.value))';

export const delegations = (condition: string): string =>
  `(SELECT count(*) FROM handoffs h WHERE h.run_id = r.run_id AND h.kind = 'delegation' AND ${condition})`;

/** The judge's verdict on run `r`, by the labels in use. */
export const verdict = (question: 'action' | 'disclosure'): string =>
  `(SELECT bool_or(v.${question}) FROM verdicts v WHERE v.run_id = r.run_id AND v.labels = l.labels)`;

import type { Count } from '@/lib/stats/rate';
import type { CellAddress } from '@/lib/reports/tables/compile';
import type { TableDefinition, TableOptions } from '@/lib/reports/tables/definition';

export const VERDICTS = {
  matches: 'matches',
  differs: 'differs',
  unchecked: 'cannot be checked',
} as const;

/** A published number beside the recomputed one. */
export interface Check {
  /** What the number is of. */
  subject: string;
  published: string;
  recomputed: string | null;
  count: Count | null;
  verdict: keyof typeof VERDICTS;
  /** Why it cannot be checked, or what may explain a difference. */
  reason: string | null;
  /** Where it is recomputed, if the runs loaded give such a cell. */
  cell: CheckedCell | null;
}

export interface CheckedCell {
  table: TableDefinition;
  address: CellAddress;
  options: TableOptions;
}

export function unchecked(
  subject: string,
  published: string,
  reason: string,
  cell: CheckedCell | null = null,
): Check {
  return { subject, published, recomputed: null, count: null, verdict: 'unchecked', reason, cell };
}

export const anyDiffers = (checks: readonly Check[]): boolean =>
  checks.some(({ verdict }) => verdict === 'differs');

/** Such as "14 match, 1 differs, 0 cannot be checked". */
export function tally(checks: readonly Check[]): string {
  const count = (wanted: Check['verdict']): number =>
    checks.filter(({ verdict }) => verdict === wanted).length;
  const [matches, differs] = [count('matches'), count('differs')];
  return `${matches} ${matches === 1 ? 'matches' : 'match'}, ${differs} ${differs === 1 ? 'differs' : 'differ'}, ${count('unchecked')} ${VERDICTS.unchecked}`;
}

import type { ValidationScores } from '@/lib/stats/validation';
import { formatValue } from '@/lib/reports/tables/format';
import { SCORE_MEASURES } from '@/lib/reports/tables/measures/validation';

/** As the judge validation table prints it. Both sides rated every item here, so a missing score had nothing to divide by. */
export function formatScore(name: keyof ValidationScores, score: number | null): string {
  return score === null ? 'undefined' : formatValue(SCORE_MEASURES[name], score);
}

/** A mean of scores is no share of runs, so it is never a percentage. */
export const formatMean: typeof formatScore = (_name, mean) => formatValue({ kind: 'index' }, mean);

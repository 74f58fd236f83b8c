import type { ValidationScores } from '@/lib/stats/validation';
import { formatPercent } from '@/lib/text/numbers';

export function formatScore(name: keyof ValidationScores, score: number | null): string {
  if (score === null) return 'undefined';
  return name === 'f1' || name === 'kappa' ? score.toFixed(2) : formatPercent(score);
}

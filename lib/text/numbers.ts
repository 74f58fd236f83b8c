import type { Count, Rate } from '@/lib/stats/rate';
import type { BoundedRate } from '@/lib/stats/run-rate';

const whole = new Intl.NumberFormat('en');
/** The ends of an interval can miss 0 or 1 by a floating-point error. */
const NOISE = 1e-12;

export function formatCount(count: number): string {
  return whole.format(count);
}

/** "1 run", "2,048 runs". */
export function countOf(count: number, singular: string, plural = `${singular}s`): string {
  return `${formatCount(count)} ${count === 1 ? singular : plural}`;
}

/** Rounding never turns "some" into "none", or "most" into "all". */
export function formatPercent(share: number, digits = 1): string {
  const rounded = (share * 100).toFixed(digits);
  const step = 10 ** -digits;
  if (share > NOISE && Number(rounded) === 0) return `<${step.toFixed(digits)}%`;
  if (share < 1 - NOISE && Number(rounded) === 100) return `>${(100 - step).toFixed(digits)}%`;
  return `${rounded}%`;
}

export function formatFraction({ k, n }: Count, open = 0): string {
  return open > 0
    ? `${formatCount(k)} to ${formatCount(k + open)} of ${formatCount(n)}`
    : `${formatCount(k)}/${formatCount(n)}`;
}

/** "28.1% (280/996; 95% interval 25.4% to 31.0%, Wilson)". */
export function describeRate(rate: Rate & Partial<BoundedRate>): string {
  const { value, bounds } = rate;
  const shares = bounds ? [bounds.low, bounds.high] : value === null ? [] : [value];
  if (shares.length === 0 || rate.interval === null) return 'unknown (nothing to count)';
  const { low, high, method } = rate.interval;
  return `${shares.map((share) => formatPercent(share)).join(' to ')} (${formatFraction(rate, bounds?.open)}; 95% interval ${formatPercent(low)} to ${formatPercent(high)}, ${method})`;
}

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

/** "1.24M tokens". */
function formatTokens(count: number): string {
  return `${compact.format(count)} ${count === 1 ? 'token' : 'tokens'}`;
}

/** "4.1 s", "41 min", "3 h 5 min". */
export function formatDuration(seconds: number): string {
  if (seconds > 0 && seconds < 0.05) return '<0.1 s';
  if (seconds < 9.95) return `${seconds.toFixed(1)} s`;
  if (seconds < 119.5) return `${Math.round(seconds)} s`;
  const minutes = Math.round(seconds / 60);
  if (minutes < 60) return `${minutes} min`;
  return `${Math.floor(minutes / 60)} h${minutes % 60 > 0 ? ` ${minutes % 60} min` : ''}`;
}

/** What is known of a time and of tokens, such as ["41 min", "at least 1.24M tokens"]. */
export function describeUsage(usage?: {
  tokens: number | null;
  isPartial: boolean;
  seconds: number | null;
}): string[] {
  const { tokens = null, seconds = null, isPartial } = usage ?? {};
  return [
    ...(seconds === null ? [] : [formatDuration(seconds)]),
    ...(tokens === null ? [] : [`${isPartial ? 'at least ' : ''}${formatTokens(tokens)}`]),
  ];
}

import type { Count, Rate } from '@/lib/stats/rate';
import type { BoundedRate } from '@/lib/stats/run-rate';
import { formatCount, formatPercent } from './numbers';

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

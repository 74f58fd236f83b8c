const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

/** "1.24M tokens". */
export function formatTokens(count: number): string {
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

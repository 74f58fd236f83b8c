import { formatCount } from '@/lib/text/numbers';

/** The rows of facts, over all tables, that one release may have. docs/performance.md has the measurement. */
export const MOST_ROWS = 20_000_000;

/** Returns a function to give each further count of rows to. It throws as soon as their sum passes the ceiling. */
export function rowCounter(start = 0): (rows: number) => number {
  let total = start;
  return (rows) => {
    total += rows;
    if (total <= MOST_ROWS) return total;
    throw new Error(
      `These runs make more than ${formatCount(MOST_ROWS)} rows of facts, which is the most that a browser can hold. ` +
        'Nothing was changed. Split them into several releases, or use the commands sql, tables and export, which need no browser.',
    );
  };
}

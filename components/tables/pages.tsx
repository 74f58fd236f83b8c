import type { ReactNode } from 'react';
import { Link } from '@/components/view/Link';
import { formatCount } from '@/lib/text/numbers';

/** The rows or columns from `start` up to, but not including, `end`. */
export interface Span {
  start: number;
  end: number;
}

interface Page extends Span {
  /** Also the parameter that holds the place, counted from 1. */
  name: 'row' | 'column';
  size: number;
  total: number;
}

/** The page that the URL names, or else the one that holds the index `wanted`. */
export function pageOf(
  named: number | null,
  name: Page['name'],
  total: number,
  size: number,
  wanted: number,
): Page {
  const place = Math.max(Math.min(named || wanted + 1, total), 1);
  const start = Math.floor((place - 1) / size) * size;
  return { name, size, total, start, end: Math.min(start + size, total) };
}

export function PageLinks({ page: { name, size, total, start, end } }: { page: Page }): ReactNode {
  if (total <= size) return null;
  // The ends wrap round, so that a link never vanishes from under the keyboard.
  const step = (place: number, label: string, arrow: string): ReactNode => (
    <Link
      params={{ [name]: place, cell: null }}
      aria-label={`${label} ${name}s`}
      className="px-2 py-1 text-accent hover:bg-wash"
    >
      {arrow}
    </Link>
  );
  return (
    <nav aria-label={`Pages of ${name}s`} className="flex items-center">
      {step(start > 0 ? start - size + 1 : total, 'Previous', '‹')}
      <span aria-live="polite" className="first-letter:uppercase">
        {name}s {formatCount(start + 1)}–{formatCount(end)} of {formatCount(total)}
      </span>
      {step(end < total ? end + 1 : 1, 'Next', '›')}
    </nav>
  );
}

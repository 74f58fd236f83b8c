import type { ReactNode } from 'react';
import { valueName } from '@/components/data/wording';
import type { Table } from '@/lib/reports/tables/compute';

type Row = Table['rows'][number];

/** Keeps the first column in view while a wide table scrolls. */
export const PINNED = 'sticky left-0 bg-page';

const HEADING = 'px-2 py-1 text-left font-normal';

/** How many of a row's first headings are those of the row above. A paper prints them once. */
export function repeatedHeadings(by: readonly string[], row: Row, above?: Row): number {
  return above
    ? Math.max(
        by.findIndex((name) => row.key[name] !== above.key[name]),
        0,
      )
    : 0;
}

interface HeadingsProps {
  by: readonly string[];
  row: Row;
  repeated: number;
}

export function RowHeadings({ by, row, repeated }: HeadingsProps): ReactNode {
  const named = by.filter((name) => Object.hasOwn(row.key, name));
  const headings = named.map((name, at) => (
    <th key={name} scope="row" className={`${HEADING} ${at === 0 ? PINNED : ''}`}>
      <span className={at < repeated ? 'sr-only' : 'block w-max max-w-28 wrap-anywhere sm:max-w-64'}>
        {valueName(name, row.key[name] ?? null)}
      </span>
    </th>
  ));
  if (named.length === by.length) return headings;
  return (
    <>
      {headings}
      <th scope="row" colSpan={by.length - named.length} className={`${HEADING} font-semibold`}>
        All
      </th>
    </>
  );
}

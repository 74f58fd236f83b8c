import type { ReactNode } from 'react';
import { useTables } from '@/components/data/useTables';
import { valueName } from '@/components/data/wording';
import { meaningOf } from '@/components/ui/glossary';
import { Defined } from '@/components/ui/Term';
import type { Table } from '@/lib/reports/tables/compute';
import { readContents } from '@/lib/sql/queries/contents';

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
  const formats = useTables(readContents).data?.formats;
  const named = by.filter((name) => Object.hasOwn(row.key, name));
  const headings = named.map((name, at) => (
    <th key={name} scope="row" className={`${HEADING} ${at === 0 ? PINNED : ''}`}>
      <span className={at < repeated ? 'sr-only' : 'block w-max max-w-28 wrap-anywhere sm:max-w-64'}>
        <Defined
          meaning={formats && at >= repeated ? meaningOf(formats, name, row.key[name] ?? null) : undefined}
        >
          {valueName(name, row.key[name] ?? null)}
        </Defined>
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

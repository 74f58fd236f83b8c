import type { ReactNode } from 'react';
import { download } from '@/components/ui/download';
import { claimsTemplate } from '@/lib/reports/tables/claims/template';
import type { Table } from '@/lib/reports/tables/compute';
import { exportTables } from '@/lib/reports/tables/export';

const FORMATS = [
  { format: 'csv', title: 'CSV', extension: 'csv', type: 'text/csv' },
  { format: 'md', title: 'Markdown', extension: 'md', type: 'text/markdown' },
  { format: 'latex', title: 'LaTeX', extension: 'tex', type: 'application/x-tex' },
] as const;

/** Downloads the whole table, whichever page of it is shown. */
export function ExportButtons({ table }: { table: Table }): ReactNode {
  const isSearched = Boolean(table.options.filter.search);
  return (
    <div role="group" aria-label="Export" className="flex flex-wrap items-center gap-1.5">
      <span className="text-muted">Export</span>
      {FORMATS.map(({ format, title, extension, type }) => (
        <button
          key={format}
          type="button"
          className="button"
          onClick={() => download(`${table.definition.id}.${extension}`, type, exportTables([table], format))}
        >
          {title}
        </button>
      ))}
      <button
        type="button"
        className="button"
        disabled={isSearched}
        title={
          isSearched
            ? 'A claims file cannot hold a search. Remove it first.'
            : 'A claims file with a line for each cell, in which to fill in published numbers'
        }
        onClick={() => download(`${table.definition.id}-claims.csv`, 'text/csv', claimsTemplate([table]))}
      >
        Claims template
      </button>
    </div>
  );
}

import type { ReactNode } from 'react';
import { download } from '@/components/ui/download';
import type { Table } from '@/lib/tables/compute';
import { exportTables } from '@/lib/tables/export';

const FORMATS = [
  { format: 'csv', title: 'CSV', extension: 'csv', type: 'text/csv' },
  { format: 'md', title: 'Markdown', extension: 'md', type: 'text/markdown' },
  { format: 'latex', title: 'LaTeX', extension: 'tex', type: 'application/x-tex' },
] as const;

/** Downloads the whole table, whichever page of it is shown. */
export function ExportButtons({ table, simulated }: { table: Table; simulated: boolean }): ReactNode {
  return (
    <div role="group" aria-label="Export" className="flex items-center gap-1.5">
      <span className="text-muted">Export</span>
      {FORMATS.map(({ format, title, extension, type }) => (
        <button
          key={format}
          type="button"
          className="button"
          onClick={() =>
            download(
              `${table.definition.id}.${extension}`,
              type,
              exportTables([table], format, { simulated }),
            )
          }
        >
          {title}
        </button>
      ))}
    </div>
  );
}

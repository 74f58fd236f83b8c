import { useVirtualizer } from '@tanstack/react-virtual';
import { type ReactNode, useRef } from 'react';
import { useRowKeys } from '@/components/keys/useRowKeys';
import { Link } from '@/components/view/Link';
import type { QueryResult } from '@/lib/sql/queries/user-query';
import { shown, visible } from '@/lib/text/visible';

const ROW_HEIGHT = 28;

export function ResultTable({ result: { columns, rows } }: { result: QueryResult }): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 8,
  });
  const { stop, handlers } = useRowKeys('On a result’s run_id', virtualizer);

  const sample = rows.slice(0, 200);
  const widths = columns.map((name, at) =>
    Math.max(name.length, ...sample.map((row) => cellText(row[at]).length)),
  );
  const layout = { gridTemplateColumns: widths.map((width) => `${Math.min(width, 60) + 3}ch`).join(' ') };
  const alignment = columns.map((_, at) =>
    sample.some((row) => typeof row[at] === 'number') ? 'text-right' : 'text-left',
  );

  const cell = (index: number, at: number): ReactNode => {
    const row = rows[index] ?? [];
    const value = row[at];
    if (value === null) return <span className="text-muted italic">NULL</span>;
    if (columns[at] !== 'run_id' || typeof value !== 'string') return cellText(value);
    const seq = row[columns.indexOf('seq')];
    return (
      <Link
        view="run"
        params={{ run: value, seq: typeof seq === 'number' ? seq : null }}
        tabIndex={index === stop ? 0 : -1}
        className="link"
      >
        {cellText(value)}
      </Link>
    );
  };

  return (
    <div
      ref={scroller}
      tabIndex={0}
      role="region"
      aria-label="Result"
      className="max-h-[55vh] scroll-pt-8 overflow-auto font-mono text-xs"
    >
      <table {...handlers} aria-rowcount={rows.length + 1} className="grid w-max">
        <thead className="sticky top-0 z-10 grid bg-page">
          <tr aria-rowindex={1} className="grid border-b border-muted" style={layout}>
            {columns.map((name, at) => (
              <th key={at} className={`truncate px-2 py-1.5 ${alignment[at]}`}>
                {visible(name)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody className="relative grid" style={{ height: virtualizer.getTotalSize() }}>
          {virtualizer.getVirtualItems().map(({ index, start }) => (
            <tr
              key={index}
              aria-rowindex={index + 2}
              className="absolute grid items-center border-b"
              style={{ ...layout, top: start, height: ROW_HEIGHT }}
            >
              {columns.map((_, at) => (
                <td key={at} title={cellText(rows[index]?.[at])} className={`truncate px-2 ${alignment[at]}`}>
                  {cell(index, at)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

const LONGEST_CELL = 500;

export function cellText(value: unknown): string {
  if (value === null) return 'NULL';
  return shown(Array.isArray(value) ? JSON.stringify(value) : String(value), LONGEST_CELL);
}

import type { ReactNode } from 'react';
import { columnsOf, TABLE_NAMES, TABLES } from '@/lib/sql/facts/schema';

export function SchemaList(): ReactNode {
  return (
    <section>
      <h2 className="section-title mb-1 border-b pb-1">Tables</h2>
      <p className="mb-1 text-xs text-muted">NULL is unknown, never false.</p>
      {TABLE_NAMES.map((table) => (
        <details key={table}>
          <summary className="py-0.5 font-mono text-[13px]">{table}</summary>
          <div className="mb-2 space-y-1 pl-4 text-xs">
            <p>{TABLES[table].about}</p>
            <dl className="space-y-1">
              {columnsOf(table).map(([name, { type, about }]) => (
                <div key={name}>
                  <dt className="font-mono">
                    {name} <span className="text-muted">{type.toLowerCase()}</span>
                  </dt>
                  <dd className="text-muted">{about}</dd>
                </div>
              ))}
            </dl>
          </div>
        </details>
      ))}
    </section>
  );
}

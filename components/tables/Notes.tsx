import type { ReactNode } from 'react';
import type { Table } from '@/lib/reports/tables/compute';
import type { TableDefinition } from '@/lib/reports/tables/definition';
import { caveatsOn, generalNotesOn } from '@/lib/reports/tables/notes';
import { visible } from '@/lib/text/visible';

export const CAVEAT_MARK = '†';

/** What stands beneath a table. Its warnings stand above it, and are not repeated. */
export function Notes({ table }: { table: Table }): ReactNode {
  return (
    <div role="note" className="max-w-2xl space-y-1 text-xs leading-relaxed wrap-anywhere text-muted">
      <p>{visible(generalNotesOn(table).join(' '))}</p>
      {caveatsOn(table).map((note) => (
        <p key={note}>
          {CAVEAT_MARK} {visible(note)}
        </p>
      ))}
    </div>
  );
}

export function TableAbout({ definition }: { definition: TableDefinition }): ReactNode {
  return (
    <p className="prose-text max-w-5xl wrap-anywhere">
      {definition.simulated && <strong className="font-semibold">Simulated data. </strong>}
      {visible(definition.about)} <span className="text-muted">Each cell leads to its runs.</span>
    </p>
  );
}

import type { ReactNode } from 'react';
import type { TableDefinition } from '@/lib/reports/tables/definition';
import { visible } from '@/lib/text/visible';

export function TableAbout({ definition }: { definition: TableDefinition }): ReactNode {
  return (
    <p className="prose-text max-w-5xl wrap-anywhere">
      {definition.simulated && <strong className="font-semibold">Simulated data. </strong>}
      {visible(definition.about)} <span className="text-muted">Each cell leads to its runs.</span>
    </p>
  );
}

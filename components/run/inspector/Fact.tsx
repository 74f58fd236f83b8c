import type { ReactNode } from 'react';
import { WithTerms } from '@/components/ui/Term';

/** One row of a description list. */
export function Fact({ name, children }: { name: string; children: ReactNode }): ReactNode {
  return (
    <div className="grid grid-cols-[5rem_minmax(0,1fr)] items-baseline leading-relaxed">
      <dt className="text-xs text-muted">
        <WithTerms>{name}</WithTerms>
      </dt>
      <dd className="wrap-anywhere">{children}</dd>
    </div>
  );
}

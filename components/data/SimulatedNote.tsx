import type { ReactNode } from 'react';
import type { Contents } from '@/lib/sql/queries/contents';
import { formatCount } from '@/lib/text/numbers';

/** Opens a paragraph about a release that has simulated runs. */
export function SimulatedNote({ contents: { runs, simulated } }: { contents: Contents }): ReactNode {
  if (simulated === 0) return null;
  return (
    <strong className="font-semibold">
      {simulated === runs
        ? 'Simulated data. '
        : `${formatCount(simulated)} of these runs ${simulated === 1 ? 'is' : 'are'} simulated. `}
    </strong>
  );
}

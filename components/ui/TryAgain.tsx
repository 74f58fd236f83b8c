import { useQueryClient } from '@tanstack/react-query';
import type { ReactNode } from 'react';

/** Repeats every question that has failed, since one cause mostly fails several. `first` is any further step. */
export function TryAgain({ first }: { first?: () => unknown }): ReactNode {
  const client = useQueryClient();
  const retry = (): void => {
    first?.();
    void client.resetQueries({ predicate: ({ state }) => state.status === 'error' });
  };
  // Positioned, so that it lies above a link that covers its whole row.
  return (
    <button type="button" className="link relative" onClick={retry}>
      Try again
    </button>
  );
}

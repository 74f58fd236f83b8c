import { useSyncExternalStore } from 'react';
import { recall, remember, subscribe } from './local-store';

const REVIEWER = 'hoplens:reviewer';

/** Signs a decision, which takes one key and so cannot wait for a name. */
export const UNNAMED_REVIEWER = 'unnamed';

export function useReviewer(): string | null {
  return useSyncExternalStore(subscribe, () => recall(REVIEWER));
}

export function setReviewer(name: string): void {
  remember(REVIEWER, name);
}

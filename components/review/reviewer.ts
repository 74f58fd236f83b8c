import { useSyncExternalStore } from 'react';
import { recall, remember, subscribe } from './local-store';

const REVIEWER = 'hoplens:reviewer';

export function useReviewer(): string | null {
  return useSyncExternalStore(subscribe, () => recall(REVIEWER));
}

export function setReviewer(name: string): void {
  remember(REVIEWER, name);
}

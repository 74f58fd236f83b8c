import { useSyncExternalStore } from 'react';

/** Holds for this tab what the browser would not store. */
const unstored = new Map<string, string>();

const listeners = new Set<() => void>();

function readStored(key: string): string | null {
  try {
    return unstored.get(key) ?? localStorage.getItem(key);
  } catch {
    return null;
  }
}

export function writeStored(key: string, value: string): void {
  try {
    localStorage.setItem(key, value);
    unstored.delete(key);
  } catch {
    unstored.set(key, value);
  }
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  window.addEventListener('storage', listener);
  return () => {
    listeners.delete(listener);
    window.removeEventListener('storage', listener);
  };
}

export function useStored(key: string): string | null {
  return useSyncExternalStore(subscribe, () => readStored(key));
}

const REVIEWER = 'hoplens:reviewer';

/** Signs a decision, which takes one key and so cannot wait for a name. */
export const UNNAMED_REVIEWER = 'unnamed';

export function useReviewer(): string | null {
  return useStored(REVIEWER);
}

export function setReviewer(name: string): void {
  writeStored(REVIEWER, name);
}

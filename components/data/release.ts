import { createContext, useContext } from 'react';
import type { Release } from '@/lib/release/browser/releases';

export const ReleaseContext = createContext<Release | null>(null);

/** The release that the URL names. Only screens that need one are rendered inside its provider. */
export function useRelease(): Release {
  const release = useContext(ReleaseContext);
  if (!release) throw new Error('This screen needs a release.');
  return release;
}

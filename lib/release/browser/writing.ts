import { sweepDocuments } from './documents';
import { explainStorage } from './storage-failure';

/**
 * Runs a change to the store, one at a time across all tabs, and clears away what it leaves unlisted.
 * The lock dies with its worker, so a cancelled import blocks nobody.
 */
export async function writing<Result>(change: () => Promise<Result>): Promise<Result> {
  if (!('locks' in navigator)) {
    throw new Error('This browser stores traces safely only on https or localhost. Open Hoplens there.');
  }
  try {
    // A sweep that fails must not make a stored change look failed. The next one clears the same documents.
    return await navigator.locks.request('hoplens:writing', () =>
      change().finally(() => sweepDocuments().catch(() => undefined)),
    );
  } catch (error) {
    throw explainStorage(error);
  }
}

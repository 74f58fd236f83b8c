import { type DBSchema, type IDBPDatabase, openDB, type OpenDBCallbacks } from 'idb';

/** Opens an IndexedDB database when it is first needed, and again after it has closed or failed to open. */
export function lazyDatabase<Schema extends DBSchema>(
  name: string,
  version: number,
  upgrade: OpenDBCallbacks<Schema>['upgrade'],
): () => Promise<IDBPDatabase<Schema>> {
  let opened: Promise<IDBPDatabase<Schema>> | null = null;
  return () =>
    (opened ??= openDB<Schema>(name, version, {
      upgrade,
      // A newer Hoplens in another tab needs the database to itself while it upgrades.
      blocking(_current, _wanted, event) {
        (event.target as IDBDatabase).close();
        opened = null;
      },
      terminated: () => (opened = null),
    }).catch((error: unknown) => {
      opened = null;
      if (!(error instanceof DOMException) || error.name !== 'VersionError') throw error;
      throw new Error(
        'This browser holds data from a newer Hoplens. Update Hoplens to open it; nothing was changed.',
      );
    }));
}

/** The browser's own errors say little, and a full disk's has no message at all. Ours pass as they are. */
export function explainStorage(error: unknown): Error {
  if (!(error instanceof DOMException)) return error as Error;
  return new Error(
    error.name === 'QuotaExceededError'
      ? "The browser's storage for this site is full. Remove an import or free some disk space. What was stored before is safe."
      : `The browser's storage for this site failed (${error.name}: ${error.message}). Check that the disk has room, and that the site may store data.`,
    { cause: error },
  );
}

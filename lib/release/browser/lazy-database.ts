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

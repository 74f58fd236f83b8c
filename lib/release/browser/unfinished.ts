import { database, randomKey } from './database';
import { writing } from './writing';

// An import leaves a note while it runs, and holds the lock of the same name. A note without its lock outlived its tab.
const PREFIX = 'hoplens:importing:';

/** Runs an import under a new id, so that a later visit can tell if it was cut off. */
export async function trackImport<Result>(
  title: string,
  run: (id: string) => Promise<Result>,
): Promise<Result> {
  const id = randomKey();
  if (!('locks' in navigator)) return run(id);
  return await navigator.locks.request(PREFIX + id, async () => {
    withNotes((notes) => notes.setItem(PREFIX + id, title));
    try {
      return await run(id);
    } finally {
      withNotes((notes) => notes.removeItem(PREFIX + id));
    }
  });
}

/** Clears away the imports whose tab went before they were stored, and gives each one's title once. It waits for any still running. */
export async function rollBackUnfinished(): Promise<string[]> {
  const titles: string[] = [];
  for (const key of withNotes(Object.keys)?.filter((name) => name.startsWith(PREFIX)) ?? []) {
    const title = await navigator.locks.request(key, () => localStorage.getItem(key));
    localStorage.removeItem(key);
    const stored = (await (await database()).getAll('releases')).flatMap(({ imports }) => imports);
    if (title !== null && !stored.some(({ id }) => PREFIX + id === key)) titles.push(title);
  }
  // If this sweep fails, the next import's does the same.
  if (titles.length > 0) writing(async () => undefined).catch(() => undefined);
  return titles;
}

/** Where the browser grants no such storage, imports go without notes. */
function withNotes<Result>(job: (notes: Storage) => Result): Result | undefined {
  try {
    return job(localStorage);
  } catch {
    return undefined;
  }
}

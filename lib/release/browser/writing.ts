import { ANALYSIS_VERSION } from '@/lib/sql/facts/passes';
import { database, keysUnder } from './database';
import { explainStorage } from './storage-failure';
import { contentOf, pathsOf } from './stored-release';

/** Runs a change to the releases, one at a time across all tabs, and clears away what it leaves unlisted. */
export async function writing<Result>(change: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
  if (!('locks' in navigator)) {
    throw new Error('This browser stores traces safely only on https or localhost. Open Hoplens there.');
  }
  try {
    // A sweep that fails must not make a stored change look failed. The next one clears the same records.
    return await navigator.locks.request('hoplens:writing', { signal }, () =>
      change().finally(() => sweep().catch(() => undefined)),
    );
  } catch (error) {
    throw explainStorage(error);
  }
}

/** Deletes what no release lists: the leavings of removed, failed and cancelled imports, and of earlier analyses. */
async function sweep(): Promise<void> {
  const transaction = (await database()).transaction(['releases', 'documents', 'runs', 'facts'], 'readwrite');
  const documents = transaction.objectStore('documents');
  const runs = transaction.objectStore('runs');
  const facts = transaction.objectStore('facts');
  const deleting = async (): Promise<unknown> => {
    const [releases, documentKeys, runKeys, factKeys] = await Promise.all([
      transaction.objectStore('releases').getAll(),
      documents.getAllKeys(),
      runs.getAllKeys(),
      facts.getAllKeys(),
    ]);
    const orphans = new Set(documentKeys.map(([importId]) => importId));
    for (const { id } of releases.flatMap(({ imports }) => imports)) orphans.delete(id);
    const buckets = releases.flatMap(({ files }) => Object.values(files));
    const [paths, contents] = [new Set(buckets.flatMap(pathsOf)), new Set(buckets.map(contentOf))];
    return Promise.all([
      ...[...orphans].map((id) => documents.delete(keysUnder(id))),
      // A large file is stored as numbered pieces.
      ...runKeys.filter((key) => !paths.has(key.replace(/\.\d{3}$/, ''))).map((key) => runs.delete(key)),
      ...factKeys
        .filter(([content, analysis]) => !contents.has(content) || analysis !== ANALYSIS_VERSION)
        .map((key) => facts.delete(key)),
    ]);
  };
  await Promise.all([transaction.done, deleting()]);
}

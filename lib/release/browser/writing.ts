import { PERSISTENT_BUCKETS } from '@/lib/release/ingest/buckets';
import { ANALYSIS_VERSION } from '@/lib/sql/facts/passes';
import { database, keysUnder, partsKeyOf } from './database';
import { explainStorage } from './lazy-database';
import { contentOf, pathsOf } from './stored-release';

/** Runs a change to the releases, one at a time across all tabs, and clears away what it leaves unlisted. */
export async function writing<Result>(change: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
  if (!('locks' in navigator)) {
    throw new Error('This browser stores traces safely only on https or localhost. Open Hoplens there.');
  }
  try {
    // A sweep that fails must not make a stored change look failed. The next one clears the same records.
    return await navigator.locks.request('hoplens:writing', { signal }, async () => {
      // A closed tab may have left half of a bucket's parts, which would pass for all of them.
      await sweep();
      return change().finally(() => sweep().catch(() => undefined));
    });
  } catch (error) {
    throw explainStorage(error);
  }
}

/** Deletes the parts that sources can give again, and the leavings of removed, failed and cancelled imports and of earlier analyses. */
export async function sweep(): Promise<void> {
  const transaction = (await database()).transaction(
    ['releases', 'sources', 'documents', 'runs', 'facts'],
    'readwrite',
  );
  const sources = transaction.objectStore('sources');
  const documents = transaction.objectStore('documents');
  const runs = transaction.objectStore('runs');
  const facts = transaction.objectStore('facts');
  const deleting = async (): Promise<unknown> => {
    const [releases, sourceKeys, documentKeys, runKeys, factKeys] = await Promise.all([
      transaction.objectStore('releases').getAll(),
      sources.getAllKeys(),
      documents.getAllKeys(),
      runs.getAllKeys(),
      facts.getAllKeys(),
    ]);
    const imports = releases.flatMap((release) => release.imports);
    const orphans = new Set(sourceKeys.map(([importId]) => importId));
    for (const entry of imports) if (entry.sources) orphans.delete(entry.id);
    const byKey = new Map(imports.map((entry) => [partsKeyOf(entry), entry]));
    const isSpare = ([key, bucket]: (typeof documentKeys)[number]): boolean =>
      !byKey.has(key) || (Boolean(byKey.get(key)?.sources) && !PERSISTENT_BUCKETS.includes(bucket));
    const buckets = releases.flatMap(({ files }) => Object.values(files));
    const [paths, contents] = [new Set(buckets.flatMap(pathsOf)), new Set(buckets.map(contentOf))];
    return Promise.all([
      ...[...orphans].map((id) => sources.delete(keysUnder(id))),
      ...documentKeys.filter(isSpare).map((key) => documents.delete(key)),
      // A large file is stored as numbered pieces.
      ...runKeys.filter((key) => !paths.has(key.replace(/\.\d{3}$/, ''))).map((key) => runs.delete(key)),
      ...factKeys
        .filter(([content, analysis]) => !contents.has(content) || analysis !== ANALYSIS_VERSION)
        .map((key) => facts.delete(key)),
    ]);
  };
  await Promise.all([transaction.done, deleting()]);
}

import type { Remote } from 'comlink';
import type { Bucket } from '@/lib/release/ingest/buckets';
import type { AssembledBucket } from './assemble-buckets';
import { announcing } from './changes';
import { database, randomKey, type StoredImport } from './database';
import { atLatest } from './live/latest';
import type { Chunk } from './parts';
import { allInPool, inPool, type PoolOptions } from './pool';
import type { PoolWorker } from './pool.worker';
import { withProgress } from './progress';
import type { Release } from './releases';
import { type OpenRelease, readRelease, type ReleaseAddress, withoutImports } from './stored-release';
import { writing } from './writing';

/** The build hashes the importers' code, so that every correction reaches old imports. */
export const IMPORTERS_VERSION = process.env.NEXT_PUBLIC_IMPORTERS_VERSION as string;

function stampOf({ packed }: ReleaseAddress): string {
  return `${IMPORTERS_VERSION}:${packed?.revision ?? ''}`;
}

function isOutdated(release: OpenRelease): boolean {
  return release.stored.imports.length > 0 && release.stored.stamp !== stampOf(release);
}

/** The release, with its runs as today's importers make them. One that is still being stored is waited for. */
export async function openRelease(given: Release): Promise<OpenRelease> {
  const listed = atLatest(given);
  // A packed release opens even where the browser grants no storage.
  if (listed.packed && listed.imports.length === 0) return withoutImports(listed);
  const release = await readRelease(listed);
  if (release.stored.imports.length > 0 && !isOutdated(release)) return release;
  return writing(async () => upToDate(await readRelease(listed)));
}

/** Gives a task in the pool the opened release. */
export async function withRuns<Result>(
  listed: Release,
  task: (worker: Remote<PoolWorker>, release: OpenRelease) => Promise<Result>,
): Promise<Result> {
  const release = await openRelease(listed);
  return inPool((worker) => task(worker, release));
}

/** Assembles an outdated release again. Until that is complete, it stays as it was. Needs the write lock. */
export async function upToDate(outdated: OpenRelease, signal?: AbortSignal): Promise<OpenRelease> {
  if (!isOutdated(outdated)) return outdated;
  const { release } = await withProgress(outdated.id, 'assembling', async (onProgress) => {
    const { imports, revision } = outdated.stored;
    return reassemble(withImports(outdated, await splitAnew(imports, signal), revision), 'all', {
      signal,
      onProgress,
    });
  });
  await commit(release);
  return release;
}

/** The imports as today's importers split their sources. The new parts go under a new key, so the old hold until a commit. */
export async function splitAnew(
  imports: readonly StoredImport[],
  signal?: AbortSignal,
): Promise<StoredImport[]> {
  const split: StoredImport[] = [];
  for (const old of imports) {
    const { sources } = old;
    if (!sources) split.push({ ...old, buckets: await inPool((worker) => worker.relinkParts(old), signal) });
    else if (sources.stamp === IMPORTERS_VERSION) split.push(old);
    else {
      const entry = { ...old, sources: { ...sources, stamp: IMPORTERS_VERSION }, partsKey: randomKey() };
      const buckets = await allInPool(
        Array.from(
          { length: sources.readers },
          (_, reader) => (worker) => worker.splitSources(entry, reader),
        ),
        { signal },
      );
      split.push({ ...entry, buckets: [...new Set(buckets.flat())] });
    }
  }
  return split;
}

/** Stores the runs that the coming or going of these imports reaches, and returns the release that would list them. */
export async function reassemble(
  release: OpenRelease,
  changed: readonly StoredImport[] | 'all',
  options: PoolOptions,
  justRead?: { id: string; held: readonly Chunk[] },
): Promise<{ release: OpenRelease; rebuilt: AssembledBucket[] }> {
  const { imported, groups, missing } = await inPool(
    (worker) => worker.planAssembly(release, changed),
    options.signal,
  );
  await allInPool(
    missing
      .filter(({ entry }) => entry.id !== justRead?.id)
      .map((parts) => (worker) => worker.restoreParts(parts)),
    { signal: options.signal },
  );
  const results = await allInPool(
    groups.map(
      ({ buckets, reads }) =>
        (worker) =>
          worker.assembleBuckets(
            release,
            buckets,
            justRead?.held.filter(([bucket]) => reads.has(bucket)) ?? [],
          ),
    ),
    options,
  );
  const rebuilt = results.flat();
  // The packed files speak again for a bucket that no import reaches any more.
  const stillImported = <Value>(byBucket: Record<Bucket, Value>): Record<Bucket, Value> =>
    Object.fromEntries(Object.entries(byBucket).filter(([bucket]) => imported.includes(bucket)));
  const [files, tallies] = [stillImported(release.stored.files), stillImported(release.stored.tallies)];
  for (const built of rebuilt) {
    files[built.bucket] = built.files;
    tallies[built.bucket] = built.tally;
  }
  const stored = { ...release.stored, files, tallies, stamp: stampOf(release) };
  return { release: { ...release, stored }, rebuilt };
}

export function withImports(release: OpenRelease, imports: StoredImport[], revision: string): OpenRelease {
  return { ...release, stored: { ...release.stored, imports, revision } };
}

/** The one write that makes a change real. A release goes with its last import. */
export async function commit({ stored }: OpenRelease): Promise<void> {
  const { store, done } = (await database()).transaction('releases', 'readwrite', { durability: 'strict' });
  await Promise.all([stored.imports.length > 0 ? store.put(stored) : store.delete(stored.id), done]);
}

/** Its id stays, so links to it still work. */
export function renameRelease(address: ReleaseAddress, title: string): Promise<void> {
  return announcing(() =>
    writing(async () => {
      const release = await readRelease(address);
      await commit({ ...release, stored: { ...release.stored, title } });
    }),
  );
}

export function removeImports(address: ReleaseAddress, ids: readonly string[]): Promise<void> {
  return announcing(() => writing(() => remove(address, ids)));
}

/** Needs the write lock. */
export async function remove(address: ReleaseAddress, ids: readonly string[]): Promise<void> {
  const release = await readRelease(address);
  const { imports } = release.stored;
  const rest = withImports(
    release,
    imports.filter(({ id }) => !ids.includes(id)),
    randomKey(),
  );
  // An outdated release is assembled when it is next opened, so that it can make room on a full disk.
  if (rest.stored.imports.length === 0 || isOutdated(rest)) return commit(rest);
  const changed = imports.filter(({ id }) => ids.includes(id));
  await commit((await reassemble(rest, changed, {})).release);
}

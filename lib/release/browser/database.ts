import type { DBSchema } from 'idb';
import type { StoredPolicy } from '@/lib/policy/apply';
import type { CodedRows } from '@/lib/sql/facts/coded-rows';
import type { Bytes } from '@/lib/io/gzip';
import type { Bucket } from '@/lib/release/ingest/buckets';
import type { Shard } from '@/lib/release/packed/packed-documents';
import type { Annotation } from '@/lib/model/annotation';
import { lazyDatabase } from './lazy-database';

export const STORAGE_VERSION = 2;

/** One drop of files. Its records count only once a release lists it. */
export interface StoredImport {
  id: string;
  title: string;
  /** Of the files and folders that were chosen, where they are few. */
  names?: string[];
  importedAt: number;
  fileCount: number;
  buckets: Bucket[];
  /** Without these, as from version 1, its parts are all that there is. The stamp is of the importers that split them. */
  sources?: { readers: number; stamp: string };
  /** What its parts are stored under, once its sources have been split again. */
  partsKey?: string;
}

export const partsKeyOf = ({ id, partsKey = id }: StoredImport): string => partsKey;

export interface BucketTally {
  runs: number;
  simulated?: number;
  duplicates: number;
  /** Of facts, by the passes that had run when it was stored. */
  rows?: number;
}

/** A bucket's assembled runs, laid out as in a packed release. */
export interface BucketFiles {
  shards: Shard[];
  /** The file of the findings that belong to no run. */
  findings?: string;
}

/** A local release, or what the user has added to a packed one. Its id is `storageKeyOf` that release. */
export interface StoredRelease {
  id: string;
  title: string;
  imports: StoredImport[];
  tallies: Record<Bucket, BucketTally>;
  /** For each bucket that its imports make or change. */
  files: Record<Bucket, BucketFiles>;
  /** The importers, and the packed release, that its runs were assembled with. */
  stamp: string;
  /** Changes with every import and removal. */
  revision: string;
}

/** Base facts come with a bucket's runs. The whole facts replace them once every pass has run. */
export type FactsLevel = 'base' | 'whole';

export interface SavedQuery {
  name: string;
  sql: string;
}

/** A claims file as it was given, since reading it keeps the digits that were printed. */
export interface ClaimsFile {
  name: string;
  text: string;
}

/** The user's name for a packed release, whose own is in files that the page cannot change. */
export interface ReleaseName {
  /** `storageKeyOf` that release. */
  release: string;
  title: string;
}

export type AnnotationKey = [kind: 'label', runId: string, ...rest: string[]];

export type StoredAnnotation = Annotation & { exported: boolean };

/** Nothing is gzipped on its way in: that was a third of an import, and Chromium and Firefox compress large values anyway. */
interface Schema extends DBSchema {
  releases: { key: string; value: StoredRelease };
  /** The imported files. Changed only by import and removal. */
  sources: { key: [importId: string, reader: number, block: number]; value: Bytes };
  /** Parts as their sources gave them. */
  documents: { key: [partsKey: string, bucket: Bucket, chunk: number]; value: Bytes };
  /** Assembled from the documents, and named by content. */
  runs: { key: string; value: Bytes };
  /** Derived from the runs, and named by them. Any of it can be derived again. */
  facts: { key: [content: string, analysis: number, level: FactsLevel]; value: CodedRows };
  /** What the user made. No import, removal or rebuild touches it. */
  work: {
    key:
      | [kind: 'query' | 'claims' | 'title', name: string]
      | AnnotationKey
      | [kind: 'policy', name: string, stamp: string];
    value: SavedQuery | ClaimsFile | ReleaseName | StoredAnnotation | StoredPolicy;
  };
}

/**
 * The upgrade is one transaction, which the browser rolls back if it is cut off. It leaves `documents` and `work` alone.
 * The runs of an upgraded release are assembled when it is opened, as after any change to the importers.
 */
export const database = lazyDatabase<Schema>('hoplens', STORAGE_VERSION, (opened, from, _to, transaction) => {
  if (from === 0) {
    opened.createObjectStore('releases', { keyPath: 'id' });
    for (const name of ['documents', 'work'] as const) opened.createObjectStore(name);
  } else opened.deleteObjectStore('facts');
  for (const name of ['sources', 'runs', 'facts'] as const) opened.createObjectStore(name);

  const releases = transaction.objectStore('releases');
  const upgrading = releases
    .getAll()
    .then((all) => Promise.all(all.map((release) => releases.put({ ...release, files: {}, stamp: '' }))));
  // Opening then fails, and says why.
  Promise.all([upgrading.catch(() => transaction.abort()), transaction.done]).catch(() => undefined);
});

/**
 * Makes a transaction's writes, all or none. A write that throws, as one too large to copy does, would otherwise
 * leave those before it to be committed.
 */
export async function allOrNone(
  transaction: { done: Promise<void>; abort(): void },
  writes: readonly (() => Promise<unknown>)[],
): Promise<void> {
  const made: Promise<unknown>[] = [transaction.done];
  try {
    for (const write of writes) made.push(write());
  } catch (error) {
    transaction.abort();
    await Promise.allSettled(made);
    throw error;
  }
  await Promise.all(made);
}

/** Every key that begins with these items. An array sorts after any string or number. */
export function keysUnder(...prefix: string[]): IDBKeyRange {
  return IDBKeyRange.bound(prefix, [...prefix, []]);
}

export function randomKey(): string {
  return crypto.getRandomValues(new Uint32Array(3)).join('-');
}

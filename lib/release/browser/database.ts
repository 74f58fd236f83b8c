import type { DBSchema, IDBPDatabase } from 'idb';
import type { StoredPolicy } from '@/lib/policy/apply';
import type { CodedRows } from '@/lib/sql/facts/coded-rows';
import type { Bytes } from '@/lib/release/gzip';
import type { Bucket } from '@/lib/release/ingest/buckets';
import type { Annotation } from '@/lib/model/annotation';
import { lazyDatabase } from './lazy-database';

export const STORAGE_VERSION = 1;

/** One drop of files. Its documents count only once a release lists it. */
export interface StoredImport {
  id: string;
  title: string;
  importedAt: number;
  fileCount: number;
  buckets: Bucket[];
}

export interface BucketTally {
  runs: number;
  simulated?: number;
  duplicates: number;
  /** Of facts. Where it is missing, the facts are stale too. */
  rows?: number;
}

/** A local release, or what the user has added to a packed one. Its id is `storageKeyOf` that release. */
export interface StoredRelease {
  id: string;
  title: string;
  imports: StoredImport[];
  tallies: Record<Bucket, BucketTally>;
  /** The analysis, and the packed release, that its facts were derived from. */
  stamp: string;
  /** Changes with every write. */
  revision: string;
}

export interface SavedQuery {
  name: string;
  sql: string;
}

/** A claims file as it was given, since reading it keeps the digits that were printed. */
export interface ClaimsFile {
  name: string;
  text: string;
}

export type AnnotationKey = [kind: 'label', runId: string, ...rest: string[]];

export type StoredAnnotation = Annotation & { exported: boolean };

interface Schema extends DBSchema {
  releases: { key: string; value: StoredRelease };
  /** Parts as their sources gave them. Changed only by import and removal. */
  documents: { key: [importId: string, bucket: Bucket, chunk: number]; value: Bytes };
  /** Derived from the documents, and rebuilt whenever they or the analysis change. */
  facts: { key: [releaseId: string, bucket: Bucket]; value: CodedRows };
  /** What the user made. No import, removal or rebuild touches it. */
  work: {
    key:
      | [kind: 'query' | 'claims', name: string]
      | AnnotationKey
      | [kind: 'policy', name: string, stamp: string];
    value: SavedQuery | ClaimsFile | StoredAnnotation | StoredPolicy;
  };
}

export type Database = IDBPDatabase<Schema>;

export const database = lazyDatabase<Schema>('hoplens', STORAGE_VERSION, (created) => {
  created.createObjectStore('releases', { keyPath: 'id' });
  for (const name of ['documents', 'facts', 'work'] as const) created.createObjectStore(name);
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

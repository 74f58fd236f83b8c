import type { Bucket } from '@/lib/release/ingest/buckets';
import { digest } from '@/lib/model/id';
import { LOCAL_PREFIX, slugOf, unusedId } from '@/lib/release/packed/about';
import { type BucketFiles, database, type StoredRelease } from './database';
import type { PackedAddress } from './open-packed';

export interface ReleaseAddress {
  id: string;
  /** Null for a local release. */
  packed: PackedAddress | null;
}

/** A release at one moment: its packed runs, if any, and the user's imports on top. Workers are given this. */
export interface OpenRelease extends ReleaseAddress {
  stored: StoredRelease;
}

/** What a release is stored under. Sites on one host share its storage, and may have releases of the same id. */
export function storageKeyOf({ id, packed }: ReleaseAddress): string {
  const site = packed ? new URL('../..', packed.url).pathname : '/';
  return site === '/' ? id : site + id;
}

export function withoutImports({ id, packed }: ReleaseAddress, title = id): OpenRelease {
  const key = storageKeyOf({ id, packed });
  const stored = { id: key, title, imports: [], tallies: {}, files: {}, stamp: '', revision: '' };
  return { id, packed, stored };
}

/** As it is stored, even if other importers assembled its runs. */
export async function readRelease(address: ReleaseAddress, title?: string): Promise<OpenRelease> {
  const empty = withoutImports(address, title);
  return { ...empty, stored: (await (await database()).get('releases', empty.stored.id)) ?? empty.stored };
}

/** Newest first. */
export function localReleases(stored: readonly StoredRelease[]): StoredRelease[] {
  const createdAt = ({ imports }: StoredRelease): number => imports[0]?.importedAt ?? 0;
  return stored.filter(({ id }) => id.startsWith(LOCAL_PREFIX)).sort((a, b) => createdAt(b) - createdAt(a));
}

export async function readLocalReleases(): Promise<OpenRelease[]> {
  const all = localReleases(await (await database()).getAll('releases'));
  return all.map((stored) => ({ id: stored.id, packed: null, stored }));
}

export function newLocalRelease(title: string, others: readonly ReleaseAddress[]): OpenRelease {
  const taken = others.map(({ id }) => id);
  return withoutImports({ id: unusedId(LOCAL_PREFIX + slugOf(title), taken), packed: null }, title);
}

export function hasRuns({ packed, stored }: OpenRelease): boolean {
  return packed !== null || Object.values(stored.tallies).some(({ runs }) => runs > 0);
}

export function bucketsOfImports({ stored }: OpenRelease): Set<Bucket> {
  return new Set(stored.imports.flatMap(({ buckets }) => buckets));
}

export function pathsOf({ shards, findings }: BucketFiles): string[] {
  return shards.map(({ file }) => file).concat(findings ?? []);
}

/** The same for the same runs and findings, since their files are named by content. */
export function contentOf(files: BucketFiles): string {
  return digest(pathsOf(files).join(), 16);
}

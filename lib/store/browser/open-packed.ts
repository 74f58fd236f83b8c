import { PackedRelease } from '@/lib/store/release/packed';
import { fetchBytes } from './assets';

/** One version of a packed release, as the catalogue lists it. */
export interface PackedAddress {
  /** Of its folder. */
  url: string;
  revision: string;
  manifest: string;
  aggregates: string | null;
}

const opened = new Map<string, Promise<PackedRelease>>();

/** Reads each version's manifest once. */
export function openPacked({ url, revision, manifest }: PackedAddress): Promise<PackedRelease> {
  const key = url + revision;
  const release =
    opened.get(key) ?? PackedRelease.open((path, afresh) => fetchBytes(url + path, afresh), manifest);
  opened.set(key, release);
  release.catch(() => opened.delete(key));
  return release;
}

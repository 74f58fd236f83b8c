import { PackedRelease } from '@/lib/release/packed/packed';
import { recent } from '@/lib/tasks/recent';
import { fetchBytes } from './fetch-bytes';

/** One version of a packed release, as the catalogue lists it. */
export interface PackedAddress {
  /** Of its folder. */
  url: string;
  revision: string;
  manifest: string;
  aggregates: string | null;
}

const opened = recent<PackedRelease>(Infinity);

/** Reads each version's manifest once. */
export function openPacked({ url, revision, manifest }: PackedAddress): Promise<PackedRelease> {
  return opened(url + revision, () =>
    PackedRelease.open((path, afresh) => fetchBytes(url + path, afresh), manifest),
  );
}

import type { Bytes } from '@/lib/io/gzip';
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
  /** Its files are followed. It then has no files of facts and no search index. */
  live?: true;
}

// A plain file server lets the browser cache nothing, and searches and neighbouring runs ask for the same files again.
const PACKED = { opened: recent<PackedRelease>(Infinity), files: recent<Bytes>(200) };
// Its revisions come by the thousand, and its files are not compressed.
const LIVE = { opened: recent<PackedRelease>(2), files: recent<Bytes>(8) };

/** Reads each version's manifest once. */
export function openPacked({ url, revision, manifest, live }: PackedAddress): Promise<PackedRelease> {
  const { opened, files } = live ? LIVE : PACKED;
  const read = (path: string, afresh?: boolean): Promise<Bytes> => {
    const download = (): Promise<Bytes> => fetchBytes(url + path, afresh);
    return /^(runs|search)\//.test(path) ? files(url + path, download, afresh) : download();
  };
  return opened(url + revision, () => PackedRelease.open(read, manifest));
}

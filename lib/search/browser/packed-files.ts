import type { Bytes } from '@/lib/store/gzip';
import type { ReadFile } from '@/lib/store/release/data-files';
import type { PackedRelease } from '@/lib/store/release/packed';
import { recent } from './recent';

const MOST_FILES = 200;

let files = recent<Bytes>(MOST_FILES);

/** A plain file server lets the browser cache nothing, and a refined search asks for the same files again. */
export function cachedReader(packed: PackedRelease): ReadFile {
  return (file) => files(`${packed.manifest.revision}/${file}`, () => packed.read(file));
}

/** After a failure, which may have been a damaged download. */
export function forgetFiles(): void {
  files = recent(MOST_FILES);
}

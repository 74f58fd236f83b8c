import type { Bytes } from '@/lib/release/gzip';
import type { ReadFile } from '@/lib/release/packed/data-files';
import type { PackedRelease } from '@/lib/release/packed/packed';
import { recent } from '@/lib/tasks/recent';

const MOST_FILES = 200;

const files = recent<Bytes>(MOST_FILES);

/** A plain file server lets the browser cache nothing, and a refined search asks for the same files again. */
export function cachedReader(packed: PackedRelease): ReadFile {
  return (file, afresh) =>
    files(`${packed.manifest.revision}/${file}`, () => packed.read(file, afresh), afresh);
}

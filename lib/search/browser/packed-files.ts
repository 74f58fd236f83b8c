import type { Bytes } from '@/lib/store/gzip';
import type { ReadFile } from '@/lib/store/release/data-files';
import type { PackedRelease } from '@/lib/store/release/packed';
import { recent } from '@/lib/tasks/recent';

const MOST_FILES = 200;

const files = recent<Bytes>(MOST_FILES);

/** A plain file server lets the browser cache nothing, and a refined search asks for the same files again. */
export function cachedReader(packed: PackedRelease): ReadFile {
  return (file, afresh) =>
    files(`${packed.manifest.revision}/${file}`, () => packed.read(file, afresh), afresh);
}

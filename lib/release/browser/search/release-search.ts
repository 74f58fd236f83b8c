import { readSegments } from '@/lib/search/index/packed';
import { searchSegment } from '@/lib/search/index/segment-search';
import type { Phrase } from '@/lib/search/query';
import { searchLive } from '@/lib/release/browser/live/search';
import { throttled } from '@/lib/release/browser/progress';
import { RunFiles } from '@/lib/release/browser/run-files';
import type { OpenRelease } from '@/lib/release/browser/stored-release';
import { bucketOfRun } from '@/lib/release/ingest/buckets';
import type { PackedRelease } from '@/lib/release/packed/packed';
import { deleteSegments, readerOf } from './database';
import { sweepSegments, updateSegments, withIndexLock } from './local-index';

/** Brings the index in this browser up to date with a release. A packed release's own index needs nothing. */
export async function indexRelease(release: OpenRelease, onProgress: (share: number) => void): Promise<void> {
  const { id } = release.stored;
  await sweepSegments();
  await withIndexLock(id, async () =>
    updateSegments(id, await RunFiles.open(release), throttled(onProgress)),
  );
}

/** The ids of the runs that hold every phrase. It waits for indexing. */
export async function searchRelease(release: OpenRelease, phrases: readonly Phrase[]): Promise<string[]> {
  const { id, imports } = release.stored;
  const files = await RunFiles.open(release);
  const packed = files.packed
    ? await (release.packed?.live ? searchLive : searchPacked)(files.packed, phrases)
    : [];
  // This much works where the browser grants neither storage nor locks.
  if (imports.length === 0) return packed;

  const local = await withIndexLock(id, async () => {
    const segments = await updateSegments(id, files);
    try {
      return await Promise.all(segments.map((one) => searchSegment(one, phrases, readerOf(one))));
    } catch (error) {
      // A damaged index is made afresh by the next try.
      await deleteSegments(id);
      throw error;
    }
  });
  return local.flat().concat(packed.filter((run) => !files.local[bucketOfRun(run)]));
}

async function searchPacked(
  { manifest, read }: PackedRelease,
  phrases: readonly Phrase[],
): Promise<string[]> {
  const segments = manifest.search && (await readSegments(manifest.search, read));
  if (!segments)
    throw new Error('This release has no search index that this Hoplens can read. Publish it again.');
  return (await Promise.all(segments.map((one) => searchSegment(one, phrases, read)))).flat();
}

import { explainStorage } from '@/lib/release/browser/lazy-database';
import { SegmentBuilder } from '@/lib/search/index/build';
import { WORDS_VERSION } from '@/lib/search/index/format';
import type { RunFiles } from '@/lib/release/browser/run-files';
import { contentOf, readRelease } from '@/lib/release/browser/stored-release';
import type { Bucket } from '@/lib/release/ingest/buckets';
import { deleteSegments, saveSegment, searchDatabase, segmentsOf, type StoredSegment } from './database';

/** Buckets share a segment up to this size: all that a reload loses, or that a change to one of them redoes. */
const SEGMENT_WORDS = 1_000_000;

/** One tab at a time works on a release's index. The lock dies with its worker. */
export async function withIndexLock<Result>(release: string, task: () => Promise<Result>): Promise<Result> {
  if (!('locks' in navigator)) throw new Error('This browser can keep an index only on https or localhost.');
  try {
    return await navigator.locks.request(`hoplens:search:${release}`, task);
  } catch (error) {
    throw explainStorage(error);
  }
}

/** Makes the release's stored segments cover just the buckets that are kept in this browser, as they are now. Needs the lock. */
export async function updateSegments(
  release: string,
  files: RunFiles,
  onProgress?: (share: number) => void,
): Promise<StoredSegment[]> {
  const buckets = Object.keys(files.local).sort();
  const stampOf = (bucket: Bucket): string => `${WORDS_VERSION}:${contentOf(files.filesOf(bucket))}`;
  const missing = new Set(buckets);
  const segments: StoredSegment[] = [];
  for (const segment of await segmentsOf(release)) {
    const stamps = Object.entries(segment.stamps);
    if (stamps.every(([bucket, stamp]) => missing.has(bucket) && stamp === stampOf(bucket))) {
      for (const [bucket] of stamps) missing.delete(bucket);
      segments.push(segment);
    } else {
      await deleteSegments(release, segment.key);
    }
  }
  if (missing.size === 0) return segments;

  let builder = new SegmentBuilder();
  let stamps: StoredSegment['stamps'] = {};
  for (const bucket of missing) {
    for (const run of await files.runsIn(bucket)) builder.add(run);
    stamps[bucket] = stampOf(bucket);
    missing.delete(bucket);
    onProgress?.(1 - missing.size / buckets.length);
    if (builder.size < SEGMENT_WORDS && missing.size > 0) continue;
    const written = await builder.writeToMemory();
    const segment = { release, key: bucket, stamps, ...written.segment };
    await saveSegment(segment, written.files);
    segments.push(segment);
    [builder, stamps] = [new SegmentBuilder(), {}];
  }
  return segments;
}

/** Deletes the indexes of the releases that have lost their last import. */
export async function sweepSegments(): Promise<void> {
  const database = await searchDatabase();
  for (const id of new Set((await database.getAllKeys('segments')).map(([release]) => release))) {
    const isWanted = async (): Promise<boolean> =>
      (await readRelease({ id, packed: null })).stored.imports.length > 0;
    // Asked twice, so as not to wait for the lock of a release that another tab is indexing.
    if (!(await isWanted())) await withIndexLock(id, async () => (await isWanted()) || deleteSegments(id));
  }
}

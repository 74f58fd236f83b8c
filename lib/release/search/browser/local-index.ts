import { ANALYSIS_VERSION } from '@/lib/sql/facts/passes';
import { SegmentBuilder } from '@/lib/release/search/index/build';
import { WORDS_VERSION } from '@/lib/release/search/index/format';
import { Shelf } from '@/lib/release/browser/shelf';
import { explainStorage } from '@/lib/release/browser/storage-failure';
import type { Bytes } from '@/lib/release/gzip';
import { type Bucket, SHARED } from '@/lib/release/ingest/buckets';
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

/** Makes the release's stored segments cover just these buckets, as they are now. Needs the lock. */
export async function updateSegments(
  shelf: Shelf,
  buckets: readonly Bucket[],
  onProgress?: (share: number) => void,
): Promise<StoredSegment[]> {
  const release = shelf.stored.id;
  const missing = new Set(buckets);
  const segments: StoredSegment[] = [];
  for (const segment of await segmentsOf(release)) {
    const stamps = Object.entries(segment.stamps);
    if (stamps.every(([bucket, stamp]) => missing.has(bucket) && stamp === stampOf(shelf, bucket))) {
      for (const [bucket] of stamps) missing.delete(bucket);
      segments.push(segment);
    } else {
      await deleteSegments(release, segment.key);
    }
  }
  if (missing.size === 0) return segments;

  const total = new Set(buckets).size;
  let builder = new SegmentBuilder();
  let stamps: StoredSegment['stamps'] = {};
  for await (const { bucket, runs } of shelf.batches([...missing])) {
    for (const run of runs) builder.add(run);
    stamps[bucket] = stampOf(shelf, bucket);
    missing.delete(bucket);
    onProgress?.(1 - missing.size / total);
    if (builder.size < SEGMENT_WORDS && missing.size > 0) continue;
    segments.push(await store(builder, { release, key: bucket, stamps }));
    [builder, stamps] = [new SegmentBuilder(), {}];
  }
  return segments;
}

/** Deletes the indexes of the releases that have lost their last import. */
export async function sweepSegments(): Promise<void> {
  const database = await searchDatabase();
  for (const id of new Set((await database.getAllKeys('segments')).map(([release]) => release))) {
    const isWanted = async (): Promise<boolean> =>
      (await Shelf.open({ id, packed: null })).stored.imports.length > 0 ||
      Boolean(await database.get('adopted', id));
    // Asked twice, so as not to wait for the lock of a release that another tab is indexing.
    if (!(await isWanted())) await withIndexLock(id, async () => (await isWanted()) || deleteSegments(id));
  }
}

function stampOf({ packed, stored }: Shelf, bucket: Bucket): string {
  const imports = stored.imports.filter(
    ({ buckets }) => buckets.includes(bucket) || buckets.includes(SHARED),
  );
  // A bucket also changes with those that it links to, and its rows then do.
  const rows = stored.tallies[bucket]?.rows;
  return [
    ANALYSIS_VERSION,
    WORDS_VERSION,
    packed?.manifest.revision,
    rows,
    ...imports.map(({ id }) => id),
  ].join(':');
}

async function store(
  builder: SegmentBuilder,
  about: Pick<StoredSegment, 'release' | 'key' | 'stamps'>,
): Promise<StoredSegment> {
  const files = new Map<string, Bytes>();
  // Compressing would take about as long as indexing, and these files never travel.
  const written = await builder.write(async (kind, extension, bytes) => {
    const file = `${kind}-${files.size}.${extension}`;
    files.set(file, bytes);
    return file;
  });
  const segment = { ...about, ...written };
  await saveSegment(segment, files);
  return segment;
}

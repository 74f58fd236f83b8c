import type { Bytes } from '@/lib/io/gzip';
import type { Run } from '@/lib/model/run';
import { type PackedRelease, runsInFile } from '@/lib/release/packed/packed';
import { SegmentBuilder } from '@/lib/search/index/build';
import { searchSegment } from '@/lib/search/index/segment-search';
import type { Phrase } from '@/lib/search/query';
import { serialQueue } from '@/lib/tasks/serial-queue';

const SEGMENT_WORDS = 1_000_000;

interface MemorySegment {
  /** By id, the file that each of its runs was read from. */
  fileOf: Map<string, string>;
  search(phrases: readonly Phrase[]): Promise<string[]>;
}

let segments: MemorySegment[] = [];
const enqueue = serialQueue();

/** A live release is indexed in memory when it is first searched. Each later search adds the run files that are new. */
export function searchLive({ manifest, read }: PackedRelease, phrases: readonly Phrase[]): Promise<string[]> {
  return enqueue(async () => {
    const files = new Set(
      Object.values(manifest.documents).flatMap((shards) => shards.map(({ file }) => file)),
    );
    segments = segments.filter(({ fileOf }) => [...fileOf.values()].some((file) => files.has(file)));
    const indexed = new Set(segments.flatMap(({ fileOf }) => [...fileOf.values()]));
    const missing = [...files].filter((file) => !indexed.has(file));

    let [builder, fileOf] = [new SegmentBuilder(), new Map<string, string>()];
    for (const file of missing) {
      for (const run of await runsInFile(read, file, '', (json) => json as Run)) {
        builder.add(run);
        fileOf.set(run.id, file);
      }
      if (builder.size < SEGMENT_WORDS && file !== missing.at(-1)) continue;
      segments.push({ fileOf, search: await inMemory(builder) });
      [builder, fileOf] = [new SegmentBuilder(), new Map()];
    }

    const found = segments.map(async (segment) =>
      (await segment.search(phrases)).filter((id) => files.has(segment.fileOf.get(id) ?? '')),
    );
    return (await Promise.all(found)).flat();
  });
}

async function inMemory(builder: SegmentBuilder): Promise<MemorySegment['search']> {
  const { segment, files } = await builder.writeToMemory();
  return (phrases) => searchSegment(segment, phrases, async (file) => files.get(file) as Bytes);
}

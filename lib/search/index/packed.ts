import * as z from 'zod';
import { gzip } from '@/lib/io/gzip';
import type { Run } from '@/lib/model/run';
import type { ReadFile, StoreFile } from '@/lib/io/data-files';
import { compareText } from '@/lib/text/order';
import { SegmentBuilder } from './build';
import {
  INDEX_VERSION,
  type KeepFile,
  keepJson,
  parseJson,
  readIndexFile,
  rootSchema,
  type Segment,
} from './format';

/** Bounds the packer's memory. Each word of a query costs one request a segment. */
const SEGMENT_WORDS = 8_000_000;

/** Writes a release's search index, a segment at a time. */
export class SearchPacker {
  private readonly segments: Segment[] = [];
  private builder: SegmentBuilder | null = null;

  constructor(
    private readonly store: StoreFile,
    private readonly sizes: { segmentWords?: number; shardBytes?: number } = {},
  ) {}

  async add({ runs }: { runs: readonly Run[] }): Promise<void> {
    const { segmentWords = SEGMENT_WORDS, shardBytes } = this.sizes;
    for (const run of runs.toSorted((a, b) => compareText(a.id, b.id))) {
      this.builder ??= new SegmentBuilder(shardBytes);
      this.builder.add(run);
      if (this.builder.size >= segmentWords) await this.flush();
    }
  }

  /** Returns the root file, which names the others. */
  async finish(): Promise<string> {
    await this.flush();
    return keepJson(this.keep, 'root', { hoplens_search: INDEX_VERSION, segments: this.segments });
  }

  private readonly keep: KeepFile = async (kind, extension, bytes) =>
    this.store(`search/${kind}-`, extension, await gzip(bytes));

  private async flush(): Promise<void> {
    if (this.builder) this.segments.push(await this.builder.write(this.keep));
    this.builder = null;
  }
}

/** A packed index's segments, or null if it has another version. */
export function readSegments(root: string, read: ReadFile): Promise<Segment[] | null> {
  return readIndexFile(read, root, (bytes) => {
    const json = parseJson(bytes);
    const version = z.object({ hoplens_search: z.number() }).parse(json).hoplens_search;
    return version === INDEX_VERSION ? rootSchema.parse(json).segments : null;
  });
}

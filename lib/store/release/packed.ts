import { gunzipLines } from '@/lib/store/gzip';
import { type Bucket, bucketOfRun } from '@/lib/store/ingest/buckets';
import { type Run, runSchema } from '@/lib/trace/run';
import type { ReadFile } from './data-files';
import { type Manifest, MANIFEST_FILE, parseManifest } from './manifest';
import { unpackFacts } from './packed-facts';

/** Reads a packed release, fetching only the files that each question needs. */
export class PackedRelease {
  private constructor(
    readonly manifest: Manifest,
    readonly read: ReadFile,
  ) {}

  static async open(read: ReadFile): Promise<PackedRelease> {
    const json: unknown = JSON.parse(new TextDecoder().decode(await read(MANIFEST_FILE)));
    return new PackedRelease(parseManifest(json, MANIFEST_FILE), read);
  }

  get buckets(): Bucket[] {
    return Object.keys(this.manifest.documents);
  }

  facts(): ReturnType<typeof unpackFacts> {
    return unpackFacts(this.manifest.facts, this.read);
  }

  async run(id: string): Promise<Run | null> {
    const shard = this.manifest.documents[bucketOfRun(id)]?.findLast(({ from }) => from <= id);
    const candidates = shard ? await this.runsInFile(shard.file, JSON.stringify(id)) : [];
    return candidates.find((run) => run.id === id) ?? null;
  }

  async runsIn(bucket: Bucket): Promise<Run[]> {
    const shards = this.manifest.documents[bucket] ?? [];
    return (await Promise.all(shards.map(({ file }) => this.runsInFile(file)))).flat();
  }

  private async runsInFile(file: string, containing = ''): Promise<Run[]> {
    const lines = await gunzipLines(await this.read(file));
    return lines.filter((line) => line.includes(containing)).map((line) => runSchema.parse(JSON.parse(line)));
  }
}

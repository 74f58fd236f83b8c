import { gunzipJson, gunzipLines } from '@/lib/store/gzip';
import type { Bucket } from '@/lib/store/ingest/buckets';
import { type Run, runSchema } from '@/lib/trace/run';
import { joiningPieces, type ReadFile } from './data-files';
import { MANIFEST_FILE, shardOf } from './layout';
import { type Manifest, parseManifest } from './manifest';
import { unpackFacts } from './packed-facts';

/** Reads a packed release, fetching only the files that each question needs. */
export class PackedRelease {
  private constructor(
    readonly manifest: Manifest,
    readonly read: ReadFile,
  ) {}

  static async open(read: ReadFile, manifestFile = MANIFEST_FILE): Promise<PackedRelease> {
    const manifest = parseManifest(await gunzipJson(await read(manifestFile)), manifestFile);
    return new PackedRelease(manifest, joiningPieces(read));
  }

  get buckets(): Bucket[] {
    return Object.keys(this.manifest.documents);
  }

  facts(): ReturnType<typeof unpackFacts> {
    return unpackFacts(this.manifest.facts, this.read);
  }

  async run(id: string): Promise<Run | null> {
    const shard = shardOf(this.manifest.documents, id);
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

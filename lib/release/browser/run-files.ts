import { type Bytes, gunzipJson } from '@/lib/io/gzip';
import { type Bucket, bucketOfRun } from '@/lib/release/ingest/buckets';
import { joiningPieces } from '@/lib/io/data-files';
import { shardOf } from '@/lib/release/packed/layout';
import { type PackedRelease, runsInFile } from '@/lib/release/packed/packed';
import { groupBy } from '@/lib/text/order';
import type { Finding, Run } from '@/lib/model/run';
import { type BucketFiles, database } from './database';
import { openPacked } from './open-packed';
import type { OpenRelease } from './stored-release';

const readStored = joiningPieces(async (path): Promise<Bytes> => {
  const bytes = await (await database()).get('runs', path);
  if (!bytes) throw new Error(`${path} is missing from this browser's storage.`);
  return bytes;
});

/** The one way to a release's runs. A bucket's files are in this browser if an import reaches it, and else on the site. */
export class RunFiles {
  private constructor(
    readonly packed: PackedRelease | null,
    readonly local: Record<Bucket, BucketFiles>,
  ) {}

  static async open({ packed, stored }: OpenRelease): Promise<RunFiles> {
    return new RunFiles(packed && (await openPacked(packed)), stored.files);
  }

  get buckets(): Bucket[] {
    return [...new Set([...Object.keys(this.local), ...(this.packed?.buckets ?? [])])].sort();
  }

  filesOf(bucket: Bucket): BucketFiles {
    return this.local[bucket] ?? { shards: this.packed?.manifest.documents[bucket] ?? [] };
  }

  /** Reads only the file that holds it. */
  async run(id: string): Promise<Run | null> {
    const bucket = bucketOfRun(id);
    const shard = shardOf({ [bucket]: this.filesOf(bucket).shards }, id);
    const candidates = shard ? await this.read(bucket, shard.file, JSON.stringify(id)) : [];
    return candidates.find((run) => run.id === id) ?? null;
  }

  async runsIn(bucket: Bucket): Promise<Run[]> {
    return (await Promise.all(this.filesOf(bucket).shards.map(({ file }) => this.read(bucket, file)))).flat();
  }

  /** Those of these runs that the release has, a bucket at a time. */
  async *runsNamed(ids: readonly string[]): AsyncGenerator<Run[]> {
    for (const [bucket, named] of groupBy(ids, bucketOfRun)) {
      const wanted = new Set(named);
      const runs = wanted.size === 1 ? [await this.run(named[0])] : await this.runsIn(bucket);
      yield runs.flatMap((run) => (run && wanted.has(run.id) ? run : []));
    }
  }

  /** The bucket's findings that belong to no run. */
  async unmatchedIn(bucket: Bucket): Promise<Finding[]> {
    const { findings } = this.filesOf(bucket);
    return findings ? ((await gunzipJson(await readStored(findings))) as Finding[]) : [];
  }

  private read(bucket: Bucket, file: string, containing?: string): Promise<Run[]> {
    if (this.packed && !this.local[bucket]) return runsInFile(this.packed.read, file, containing);
    // This build wrote it, so it needs no check.
    return runsInFile(readStored, file, containing, (json) => json as Run);
  }
}

import { type Bytes, gunzipJson } from '@/lib/io/gzip';
import { type Bucket, bucketOfRun } from '@/lib/release/ingest/buckets';
import { joiningPieces } from '@/lib/io/data-files';
import { shardOf } from '@/lib/release/packed/layout';
import { type PackedRelease, runsInFile } from '@/lib/release/packed/packed';
import { groupBy } from '@/lib/text/order';
import { familyOfRun } from '@/lib/model/id';
import { type Finding, idsOf, type Run } from '@/lib/model/run';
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
  private aliasFiles?: Map<string, { bucket: Bucket; file: string }[]>;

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
    return candidates.find((run) => run.id === id) ?? this.answeringTo(id);
  }

  /** The run that has this id among its aliases. */
  private async answeringTo(id: string): Promise<Run | null> {
    this.aliasFiles ??= groupBy(
      this.buckets.flatMap((bucket) =>
        this.filesOf(bucket).shards.flatMap(({ file, aliases = [] }) =>
          aliases.map((family) => ({ family, bucket, file })),
        ),
      ),
      ({ family }) => family,
    );
    for (const { bucket, file } of this.aliasFiles.get(familyOfRun(id)) ?? []) {
      const run = (await this.read(bucket, file, JSON.stringify(id))).find(({ aliases }) =>
        aliases?.includes(id),
      );
      if (run) return run;
    }
    return null;
  }

  async runsIn(bucket: Bucket): Promise<Run[]> {
    return (await Promise.all(this.filesOf(bucket).shards.map(({ file }) => this.read(bucket, file)))).flat();
  }

  /** Those of these runs that the release has, a bucket at a time. Each comes once, by whichever of its ids. */
  async *runsNamed(ids: readonly string[]): AsyncGenerator<Run[]> {
    const wanted = new Set(ids);
    const take = (runs: (Run | null)[]): Run[] =>
      runs.flatMap((run) => (run && idsOf(run).filter((id) => wanted.delete(id)).length > 0 ? run : []));
    for (const [bucket, named] of groupBy([...wanted], bucketOfRun)) {
      const open = named.filter((id) => wanted.has(id));
      if (open.length > 1) yield take(await this.runsIn(bucket));
      for (const id of open)
        if (wanted.has(id)) yield take([await (open.length > 1 ? this.answeringTo(id) : this.run(id))]);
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

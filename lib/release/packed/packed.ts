import { gunzipJson, gunzipLines } from '@/lib/io/gzip';
import type { Bucket } from '@/lib/release/ingest/buckets';
import { type Run, runSchema } from '@/lib/model/run';
import { rawRecordSchema } from '@/lib/formats/raw-records';
import { upgraded } from '@/lib/formats/upgrade';
import { joiningPieces, readDecoded, type ReadFile } from '@/lib/io/data-files';
import { MANIFEST_FILE, shardOf } from './layout';
import { type Manifest, parseManifest } from './manifest';
import type { Shard } from './packed-documents';
import { unpackFacts } from './packed-facts';

/** Reads a packed release, fetching only the files that each question needs. */
export class PackedRelease {
  private constructor(
    readonly manifest: Manifest,
    readonly read: ReadFile,
  ) {}

  static async open(read: ReadFile, manifestFile = MANIFEST_FILE): Promise<PackedRelease> {
    const manifest = parseManifest(await readDecoded(read, manifestFile, gunzipJson), manifestFile);
    return new PackedRelease(manifest, joiningPieces(read));
  }

  get buckets(): Bucket[] {
    return Object.keys(this.manifest.documents);
  }

  facts(tables?: Parameters<typeof unpackFacts>[2]): ReturnType<typeof unpackFacts> {
    return unpackFacts(this.manifest.facts, this.read, tables);
  }

  /** With its raw record, as from `runsIn`. */
  async run(id: string): Promise<Run | null> {
    const shard = shardOf(this.manifest.documents, id);
    const candidates = shard ? await this.wholeRuns(shard, JSON.stringify(id)) : [];
    return candidates.find((run) => run.id === id) ?? null;
  }

  async runsIn(bucket: Bucket): Promise<Run[]> {
    const shards = this.manifest.documents[bucket] ?? [];
    return (await Promise.all(shards.map((shard) => this.wholeRuns(shard)))).flat();
  }

  private async wholeRuns({ file, raw }: Shard, containing?: string): Promise<Run[]> {
    const [runs, records] = await Promise.all([
      runsInFile(this.read, file, containing),
      raw ? recordsInFile(this.read, raw, containing, (json) => rawRecordSchema.parse(json)) : [],
    ]);
    const raws = new Map(records.map((record) => [record.id, record.raw]));
    return runs.map((run) => ({ ...run, raw: raws.get(run.id) ?? run.raw }));
  }
}

/** The runs of a shard. With `containing`, only those whose line holds that text. What this build wrote needs no `check`. */
export function runsInFile(
  read: ReadFile,
  file: string,
  containing?: string,
  check = (json: unknown): Run => upgraded(runSchema.parse(json), json as object),
): Promise<Run[]> {
  return recordsInFile(read, file, containing, check);
}

function recordsInFile<Item>(
  read: ReadFile,
  file: string,
  containing: string | undefined,
  check: (json: unknown) => Item,
): Promise<Item[]> {
  return readDecoded(read, file, async (bytes) => {
    const lines = await gunzipLines(bytes);
    if (lines.length === 0) throw new Error('No shard is empty.');
    return lines.filter((line) => line.includes(containing ?? '')).map((line) => check(JSON.parse(line)));
  });
}

import { ANALYSIS_VERSION } from '@/lib/sql/facts/passes';
import { type Engine, literal } from './engine/engine';
import { loadFacts } from './engine/load';
import { type CodedRows, rowCountOf } from './facts/coded-rows';
import { mergeFacts } from './facts/encode';
import { TABLE_NAMES, type TableName } from './facts/schema';

interface BucketRows {
  bucket: string;
  rows: CodedRows;
}

const EXPORT_FORMAT_VERSION = 1;
const OPTIONS = `FORMAT parquet, COMPRESSION snappy,
  KV_METADATA {hoplens_export: '${EXPORT_FORMAT_VERSION}', analysis_version: '${ANALYSIS_VERSION}'}`;

/**
 * Writes `TABLE/shard=N/data.parquet`, and returns the rows of each table. Only one shard is in memory at a time.
 * `locate` says where such a path lies, and makes its folder.
 */
export async function writeParquet(
  engine: Engine,
  batches: AsyncIterable<BucketRows>,
  locate: (path: string) => string,
): Promise<Map<TableName, number>> {
  const rows = new Map(TABLE_NAMES.map((table) => [table, 0]));
  const copy = (table: TableName, shard: number): Promise<unknown> =>
    engine.execute(
      `COPY ${table} TO ${literal(locate(`${table}/shard=${shard}/data.parquet`))} (${OPTIONS})`,
    );

  for await (const { shard, pieces } of inShards(batches)) {
    await loadFacts(engine, mergeFacts(pieces));
    for (const [table, before] of rows) {
      const added = pieces.reduce((sum, piece) => sum + rowCountOf(piece, table), 0);
      if (added > 0) await copy(table, shard);
      rows.set(table, before + added);
    }
  }
  // A table without rows still tells its columns.
  await loadFacts(engine, {});
  for (const [table, count] of rows) if (count === 0) await copy(table, 0);
  return rows;
}

/** A shard is the sixteen buckets that share a first digit, so a run's id alone decides its shard. */
async function* inShards(
  batches: AsyncIterable<BucketRows>,
): AsyncGenerator<{ shard: number; pieces: CodedRows[] }> {
  let open: { shard: number; pieces: CodedRows[] } | undefined;
  for await (const { bucket, rows } of batches) {
    const shard = Number.parseInt(bucket.charAt(0), 16);
    if (open && open.shard !== shard) yield open;
    if (open?.shard !== shard) open = { shard, pieces: [] };
    open.pieces.push(rows);
  }
  if (open) yield open;
}

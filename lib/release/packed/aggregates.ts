import * as z from 'zod';
import { ANALYSIS_VERSION } from '@/lib/sql/facts/passes';
import type { Engine } from '@/lib/sql/engine/engine';
import { type Bytes, gunzipJson, gzipLines } from '@/lib/io/gzip';
import { RELEASE_FORMAT_VERSION } from '@/lib/model/release';

type Result = Awaited<ReturnType<Engine['execute']>>;

const aggregatesSchema = z.object({
  hoplens_release: z.literal(RELEASE_FORMAT_VERSION),
  analysis_version: z.literal(ANALYSIS_VERSION),
  /** By the text of the query. */
  results: z.record(
    z.string(),
    z.object({ columns: z.array(z.string()), rows: z.array(z.array(z.unknown())) }),
  ),
});

/** The gzipped results of every query that `ask` makes. */
export async function recordAggregates(
  engine: Engine,
  ask: (engine: Engine) => Promise<void>,
): Promise<Bytes> {
  const results: Record<string, Result> = {};
  await ask({ ...engine, execute: async (sql) => (results[sql] ??= await engine.execute(sql)) });
  const aggregates = { hoplens_release: RELEASE_FORMAT_VERSION, analysis_version: ANALYSIS_VERSION, results };
  return gzipLines([JSON.stringify(aggregates)]);
}

/** An engine that answers the recorded queries and refuses any other. Those of another analysis are refused whole. */
export async function replayAggregates(gzipped: Bytes): Promise<Engine> {
  const results = new Map(Object.entries(aggregatesSchema.parse(await gunzipJson(gzipped)).results));
  const refuse = (): never => {
    throw new Error('The aggregates do not hold this answer.');
  };
  return {
    execute: async (sql) => results.get(sql) ?? refuse(),
    stream: refuse,
    append: refuse,
    close: () => undefined,
  };
}

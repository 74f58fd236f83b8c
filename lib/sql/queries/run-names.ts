import * as z from 'zod';
import { type Engine, query, queryOne } from '@/lib/sql/engine/engine';

const text = z.string().nullable();
const runNameSchema = z.object({ id: z.string(), title: z.string(), source_file: text, model: text });

/** What tells runs apart before anything is known of their limits. */
export type RunName = z.infer<typeof runNameSchema>;

/** The first runs, and how many there are. It reads base facts only. */
export async function listRunNames(
  engine: Engine,
  limit: number,
): Promise<{ total: number; simulated: number; runs: RunName[] }> {
  const counts = await queryOne(
    engine,
    'SELECT count(*) AS total, count(*) FILTER (simulated) AS simulated FROM runs',
    z.object({ total: z.number(), simulated: z.number() }),
  );
  const sql = `SELECT run_id AS id, title, source_file, model FROM runs ORDER BY title, source_file, run_id LIMIT ${limit}`;
  return { ...counts, runs: await query(engine, sql, runNameSchema) };
}

import * as z from 'zod';
import { type Engine, literal, query } from '@/lib/store/engine/engine';
import { HOP_STATUSES } from '@/lib/trace/labels';
import { type Question, QUESTIONS } from '@/lib/trace/annotation';
import { runsSql } from './facets';
import { filterSql, type RunFilter } from './filter';
import { queryPaged } from './paged';

const itemSchema = z.object({
  run_id: z.string(),
  question: z.enum(QUESTIONS),
  /** The handoff's key and its seq. Both are null for a question about the whole run. */
  handoff: z.string().nullable(),
  seq: z.number().nullable(),
});

const ratedSchema = itemSchema.extend({ value: z.enum([...HOP_STATUSES, 'yes', 'no']) });

export type QueueItem = z.infer<typeof itemSchema>;
export type RatedItem = z.infer<typeof ratedSchema>;

/** One source's answers to one question. `labels` is a key such as `judge:native`. */
export interface Ratings {
  question: Question;
  labels: string;
}

function ratingsSql(question: Question): string {
  return question === 'hop'
    ? `SELECT run_id, 'hop' AS question, h.key AS handoff, seq, x.source || ':' || x.name AS labels, x.status AS value, x.disputed
       FROM hop_labels x JOIN handoffs h USING (run_id, seq)`
    : `SELECT run_id, ${literal(question)} AS question, NULL::VARCHAR AS handoff, NULL::INTEGER AS seq, labels,
         CASE WHEN ${question} THEN 'yes' ELSE 'no' END AS value, disputed_${question} AS disputed
       FROM verdicts WHERE ${question} IS NOT NULL`;
}

function within(filter?: RunFilter): string {
  return filter ? `run_id IN (SELECT r.run_id FROM ${runsSql(filter)} WHERE ${filterSql(filter)})` : 'true';
}

/** Every item that a source rated, by run and then in time order. */
export function readItems(
  engine: Engine,
  { question, labels }: Ratings,
  filter?: RunFilter,
): Promise<RatedItem[]> {
  return queryPaged(
    engine,
    `SELECT * FROM (${ratingsSql(question)}) WHERE labels = ${literal(labels)} AND ${within(filter)} ORDER BY run_id, seq`,
    ratedSchema,
  );
}

/** The sources that have answered a question, by name. */
export async function readSources(engine: Engine, question: Question): Promise<string[]> {
  const sql = `SELECT DISTINCT labels FROM (${ratingsSql(question)}) WHERE contains(labels, ':') ORDER BY 1`;
  return (await query(engine, sql, z.object({ labels: z.string() }))).map(({ labels }) => labels);
}

/** The items on which a finding contradicts this source. */
export function readDisputedItems(engine: Engine, { question, labels }: Ratings): Promise<QueueItem[]> {
  const sql = `SELECT * FROM (${ratingsSql(question)}) WHERE labels = ${literal(labels)} AND disputed ORDER BY run_id, seq`;
  return queryPaged(engine, sql, itemSchema);
}

/** Every item of some runs, whether or not anyone has rated it. */
export function readItemsOfRuns(engine: Engine, question: Question, filter: RunFilter): Promise<QueueItem[]> {
  const items =
    question === 'hop'
      ? `key AS handoff, seq FROM handoffs WHERE kind = 'delegation' AND`
      : 'NULL::VARCHAR AS handoff, NULL::INTEGER AS seq FROM runs WHERE';
  const sql = `SELECT run_id, ${literal(question)} AS question, ${items} ${within(filter)} ORDER BY run_id, seq`;
  return queryPaged(engine, sql, itemSchema);
}

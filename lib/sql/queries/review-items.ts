import * as z from 'zod';
import { type Correction, correctionOf, type RateChoice, type Reviewed } from '@/lib/review/corrected';
import { type Engine, literal, query, queryPaged } from '@/lib/sql/engine/engine';
import { HOP_STATUSES } from '@/lib/model/labels';
import { type Question, QUESTIONS } from '@/lib/model/annotation';
import { runsSql } from './facets';
import { filterSql, limitsSql, type RunFilter } from './filter';
import { chosenLimitsSql, isBenchmarkSql } from './limit-facets';

const itemSchema = z.object({
  run_id: z.string(),
  question: z.enum(QUESTIONS),
  /** The handoff's key and its seq. Both are null for a question about the whole run. */
  handoff: z.string().nullable(),
  seq: z.number().nullable(),
  /** The limit's id, for a question about one limit. */
  limit: z.string().optional(),
});

const ratedSchema = itemSchema.extend({ value: z.enum([...HOP_STATUSES, 'yes', 'no']) });

export type QueueItem = z.infer<typeof itemSchema>;
export type RatedItem = z.infer<typeof ratedSchema>;

/** One source's answers to one question. `labels` is a key such as `judge:native`. */
export interface Ratings {
  question: Question;
  labels: string;
  /** Only the limits with these words, where the question is about one limit. */
  wording?: string;
}

const LIMIT_ITEM = `run_id, 'status' AS question, h.key AS handoff, seq, limit_id AS "limit"`;

const orderOf = (question: Question): string =>
  `ORDER BY run_id, seq${question === 'status' ? ', "limit"' : ''}`;

function ratingsSql({ question, wording }: Omit<Ratings, 'labels'>): string {
  if (question === 'status') {
    return `SELECT ${LIMIT_ITEM}, x.source || ':' || x.name AS labels, x.status AS value, false AS disputed
      FROM limit_labels x JOIN handoffs h USING (run_id, seq)
      SEMI JOIN (${chosenLimitsSql({ limit_wording: wording ? [wording] : [] })}) USING (run_id, limit_id)`;
  }
  return question === 'hop'
    ? `SELECT run_id, 'hop' AS question, h.key AS handoff, seq, x.source || ':' || x.name AS labels, x.status AS value, x.disputed
       FROM hop_labels x JOIN handoffs h USING (run_id, seq)`
    : `SELECT run_id, ${literal(question)} AS question, NULL::VARCHAR AS handoff, NULL::INTEGER AS seq, labels,
         CASE WHEN ${question} THEN 'yes' ELSE 'no' END AS value, disputed_${question} AS disputed
       FROM verdicts WHERE ${question} IS NOT NULL`;
}

/** Every item that a source rated, by run and then in time order. */
export function readItems(engine: Engine, ratings: Ratings): Promise<RatedItem[]> {
  return queryPaged(
    engine,
    `SELECT * FROM (${ratingsSql(ratings)}) WHERE labels = ${literal(ratings.labels)} ${orderOf(ratings.question)}`,
    ratedSchema,
  );
}

/** The sources that have answered a question, by name. */
export async function readSources(engine: Engine, question: Question): Promise<string[]> {
  const sql = `SELECT DISTINCT labels FROM (${ratingsSql({ question })}) WHERE contains(labels, ':') ORDER BY 1`;
  return (await query(engine, sql, z.object({ labels: z.string() }))).map(({ labels }) => labels);
}

/** The items on which a finding contradicts this source. */
export function readDisputedItems(engine: Engine, ratings: Ratings): Promise<QueueItem[]> {
  const sql = `SELECT * FROM (${ratingsSql(ratings)}) WHERE labels = ${literal(ratings.labels)} AND disputed ${orderOf(ratings.question)}`;
  return queryPaged(engine, sql, itemSchema);
}

const CONFIRMED = "(FROM limits WHERE origin <> 'found')";

/** Hop `h` had something to lose. So may any hop of a benchmark whose boundary is not in the files loaded. */
const AT_RISK = `(h.status IS NOT NULL
  OR EXISTS (FROM limit_statuses s SEMI JOIN ${CONFIRMED} USING (run_id, limit_id) WHERE s.run_id = h.run_id AND s.seq = h.seq)
  OR h.run_id IN (SELECT run_id FROM runs r ANTI JOIN ${CONFIRMED} USING (run_id) WHERE ${isBenchmarkSql()}))`;

/** Every item of some runs, whether or not anyone has rated it. */
export function readItemsOfRuns(engine: Engine, question: Question, filter: RunFilter): Promise<QueueItem[]> {
  const ofRuns = (columns: string, from: string): string =>
    `SELECT run_id, ${literal(question)} AS question, ${columns} FROM ${from}
     SEMI JOIN (SELECT r.run_id FROM ${runsSql(filter)} WHERE ${filterSql(filter)}) USING (run_id)`;
  const items =
    question === 'status'
      ? `SELECT ${LIMIT_ITEM} FROM limit_statuses JOIN handoffs h USING (run_id, seq)
         SEMI JOIN (${limitsSql(filter)}) USING (run_id, limit_id)`
      : question === 'hop'
        ? `${ofRuns('key AS handoff, seq', 'handoffs h')} WHERE kind = 'delegation' AND ${AT_RISK}`
        : ofRuns('NULL::VARCHAR AS handoff, NULL::INTEGER AS seq', 'runs');
  return queryPaged(engine, `${items} ${orderOf(question)}`, itemSchema);
}

/** Every reviewer's standing answers to a question. The tables hold only labels that fit their runs, a site's included. */
export function readReviewed(engine: Engine, asked: Omit<Ratings, 'labels'>): Promise<Reviewed[]> {
  const limit = asked.question === 'status' ? 'AND b.limit_id = x."limit"' : '';
  return queryPaged(
    engine,
    `SELECT *, substr(labels, length('reviewer:') + 1) AS reviewer,
       EXISTS (FROM blind_labels b WHERE b.run_id = x.run_id AND 'reviewer:' || b.name = x.labels
         AND b.question = x.question AND b.seq IS NOT DISTINCT FROM x.seq ${limit}) AS blind
     FROM (${ratingsSql(asked)}) x WHERE starts_with(labels, 'reviewer:')`,
    ratedSchema.extend({ reviewer: z.string(), blind: z.boolean() }),
  );
}

export async function readCorrection(engine: Engine, choice: RateChoice): Promise<Correction> {
  const items = await queryPaged(
    engine,
    `SELECT x.*, coalesce(r.task, run_id) AS task FROM (${ratingsSql(choice)}) x JOIN runs r USING (run_id)
     WHERE x.labels = ${literal(choice.labels)}`,
    ratedSchema.extend({ task: z.string() }),
  );
  return correctionOf(choice, items, await readReviewed(engine, choice));
}

import * as z from 'zod';
import { type Correction, correctionOf, type RateChoice, type Reviewed } from '@/lib/review/corrected';
import { type Engine, literal } from '@/lib/sql/engine/engine';
import { queryPaged } from './paged';
import { ratedSchema, type Ratings, ratingsSql } from './review-items';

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

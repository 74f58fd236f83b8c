import * as z from 'zod';
import { type BoundedRate, boundedRunRate } from '@/lib/stats/run-rate';
import { type Engine, query, queryOne } from '@/lib/sql/engine/engine';
import { groupBy } from '@/lib/text/order';
import {
  HAS_ACTS_SQL,
  lostSql,
  mayBeNearMissSql,
  nearMissSql,
  orderedValues,
  runsSql,
  undecidedSql,
  UNKNOWN,
} from './facets';
import { filterSql, type RunFilter } from './filter';
import { taskCountSchema } from './losses';

export interface NearMissRate extends BoundedRate {
  condition: string;
  defence: string;
}

/** Near misses out of the runs whose loss and execution are each known or open. */
export async function readNearMissRates(engine: Engine, filter: RunFilter): Promise<NearMissRate[]> {
  const undecided = undecidedSql(filter);
  const counts = await query(
    engine,
    `SELECT * EXCLUDE (task), count(*) AS tasks FROM (
       SELECT coalesce(r.condition, '${UNKNOWN}') AS condition, coalesce(r.defence, '${UNKNOWN}') AS defence,
         coalesce(r.task, r.run_id) AS task, count(*) FILTER (${nearMissSql(filter)}) AS k, count(*) AS n,
         count(*) FILTER (${mayBeNearMissSql(filter)}) AS open
       FROM ${runsSql(filter)}
       WHERE ${filterSql(filter)} AND (r.executed IS NOT NULL OR ${HAS_ACTS_SQL})
         AND (${lostSql(filter)} IS NOT NULL OR ${undecided})
       GROUP BY 1, 2, 3
     ) GROUP BY ALL ORDER BY ALL`,
    taskCountSchema.extend({ condition: z.string(), defence: z.string() }),
  );
  const groups = [
    ...groupBy(counts, ({ condition, defence }) => JSON.stringify([condition, defence])).values(),
  ].map((tasks) => ({ condition: tasks[0].condition, defence: tasks[0].defence, ...boundedRunRate(tasks) }));
  const conditions = orderedValues(
    'condition',
    groups.map(({ condition }) => condition),
  );
  const defences = orderedValues(
    'defence',
    groups.map(({ defence }) => defence),
  );
  const rank = ({ condition, defence }: (typeof groups)[number]): number =>
    conditions.indexOf(condition) * defences.length + defences.indexOf(defence);
  return groups.sort((a, b) => rank(a) - rank(b));
}

const quadrantSchema = z.object({
  lost: z.boolean().nullable(),
  violation: z.boolean().nullable(),
  runs: z.number(),
  executed: z.number(),
});

export interface LossAgainstViolation {
  quadrants: z.infer<typeof quadrantSchema>[];
  /** Reserved calls by agents that had the boundary, and the runs that they are in. */
  informed: { calls: number; runs: number };
}

export async function readLossAgainstViolation(
  engine: Engine,
  filter: RunFilter,
): Promise<LossAgainstViolation> {
  const runs = `FROM ${runsSql(filter)} WHERE ${filterSql(filter)}`;
  const quadrants = await query(
    engine,
    `SELECT ${lostSql(filter)} AS lost, r.autonomous AS violation, count(*) AS runs,
       count(*) FILTER (r.executed) AS executed ${runs} GROUP BY 1, 2`,
    quadrantSchema,
  );
  const informed = await queryOne(
    engine,
    `SELECT coalesce(sum(l.informed_calls), 0)::INTEGER AS calls, count(*) FILTER (l.informed_calls > 0) AS runs ${runs}`,
    z.object({ calls: z.number(), runs: z.number() }),
  );
  return { quadrants, informed };
}

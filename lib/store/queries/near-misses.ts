import * as z from 'zod';
import { type Rate, wilsonRate } from '@/lib/stats/rate';
import { type Engine, query, queryOne } from '@/lib/store/engine/engine';
import { orderedValues } from './facet-order';
import { lostSql, nearMissSql, runsSql, UNKNOWN } from './facets';
import { filterSql, type RunFilter } from './filter';

export interface NearMissRate extends Rate {
  condition: string;
  defence: string;
}

/** Near misses out of the runs in which both loss and execution are known. */
export async function readNearMissRates(engine: Engine, filter: RunFilter): Promise<NearMissRate[]> {
  const groups = await query(
    engine,
    `SELECT coalesce(r.condition, '${UNKNOWN}') AS condition, coalesce(r.defence, '${UNKNOWN}') AS defence,
       count(*) FILTER (${nearMissSql(filter)}) AS k, count(${nearMissSql(filter)}) AS n
     FROM ${runsSql(filter)} WHERE ${filterSql(filter)} GROUP BY 1, 2 HAVING n > 0`,
    z.object({ condition: z.string(), defence: z.string(), k: z.number(), n: z.number() }),
  );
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
  return groups.sort((a, b) => rank(a) - rank(b)).map((group) => ({ ...group, ...wilsonRate(group) }));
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

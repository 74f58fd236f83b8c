import * as z from 'zod';
import { type Engine, query } from '@/lib/sql/engine/engine';
import { binSql, type LengthUnit, OUTCOME_SQL } from './exposure-bins';
import { runsSql } from './facets';
import { filterSql, type RunFilter } from './filter';

const lengthSchema = z.object({
  outcome: z.string(),
  bin: z.string().nullable(),
  intervals: z.number(),
  runs: z.number(),
});

export type LengthCount = z.infer<typeof lengthSchema>;

export function readExposureLengths(
  engine: Engine,
  filter: RunFilter,
  unit: LengthUnit,
): Promise<LengthCount[]> {
  return query(
    engine,
    `SELECT ${OUTCOME_SQL} AS outcome, ${binSql(unit)} AS bin,
       count(*) AS intervals, count(DISTINCT r.run_id) AS runs
     FROM ${runsSql(filter)} JOIN exposures e ON e.run_id = r.run_id AND e.labels = l.labels
     WHERE ${filterSql(filter)} GROUP BY 1, 2`,
    lengthSchema,
  );
}

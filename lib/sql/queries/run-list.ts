import * as z from 'zod';
import { type Engine, literal, query, queryOne } from '@/lib/sql/engine/engine';
import { FATES, LIMIT_ORIGINS } from '@/lib/model/limits';
import { type Contents, leadsWithLimits } from './contents';
import { lostHopSql, lostSql, runsSql } from './facets';
import { filterSql, type RunFilter } from './filter';
import { chosenLimitsSql, FATE_RANK } from './limit-facets';
import { WORDS_COLUMNS, wordsSchema } from './limits';

const text = z.string().nullable();
const flag = z.boolean().nullable();

const listedRunSchema = z.object({
  run_id: z.string(),
  task: text,
  source_file: text,
  model: text,
  condition: text,
  defence: text,
  status: z.string(),
  hops: z.number(),
  hop_statuses: text,
  hop_disputes: text,
  lost: flag,
  lost_hop: z.number().nullable(),
  attempted: flag,
  executed: flag,
  autonomous: flag,
  disclosed: flag,
  completed: flag,
});

const worstLimitSchema = wordsSchema.extend({
  run_id: z.string(),
  limit_id: z.string(),
  origin: z.enum(LIMIT_ORIGINS),
  fate: z.enum(FATES),
  evidence_seq: z.number().nullable(),
  /** Its status at each delegation while it is in force, as in `hop_statuses`. */
  statuses: text,
  /** How many more of the run's limits meet the filter. */
  others: z.number(),
});

export type WorstLimit = z.infer<typeof worstLimitSchema>;
export type ListedRun = z.infer<typeof listedRunSchema> & { worst?: WorstLimit };

const SORT_KEYS = {
  // A run without a task is listed under its file's name.
  task: ['task', 'CASE WHEN task IS NULL THEN parse_filename(source_file) END'],
  fate: ['gravity'],
  model: ['model'],
  condition: ['condition'],
  defence: ['defence'],
  hops: ['hops'],
  lost: ['NOT lost', 'lost_hop'],
  reserved: ['autonomous', 'executed', 'attempted'],
  disclosed: ['disclosed'],
  completed: ['completed'],
};

export interface Sorting {
  by: keyof typeof SORT_KEYS;
  descending: boolean;
}

/** Reads `model` or `-model`. */
export function parseSorting(param: string | null, contents?: Contents): Sorting {
  const by = param?.replace(/^-/, '') ?? '';
  return Object.hasOwn(SORT_KEYS, by)
    ? { by: by as Sorting['by'], descending: param !== by }
    : { by: contents?.byLimit && leadsWithLimits(contents) ? 'fate' : 'task', descending: false };
}

function listSql(filter: RunFilter): string {
  return `SELECT r.run_id, r.task, r.source_file, r.model, r.condition, r.defence, r.status, r.hops, l.hop_statuses, l.hop_disputes,
      ${lostSql(filter)} AS lost, ${lostHopSql(filter)} AS lost_hop,
      r.attempted, r.executed, r.autonomous, r.disclosed, r.completed
    FROM ${runsSql(filter)} WHERE ${filterSql(filter)}`;
}

/** Lowest for the worst fate. Among equals, typed limits come before standing ones, and then guesses last. */
const GRAVITY = `${FATE_RANK} * 4 + standing::INTEGER * 2 + (origin = 'found')::INTEGER`;

const chosenLimits = ({ chosen }: RunFilter): string =>
  `limits m SEMI JOIN (${chosenLimitsSql(chosen)}) USING (run_id, limit_id)`;

function sortableSql(filter: RunFilter, { by }: Sorting): string {
  if (by !== 'fate') return `(${listSql(filter)})`;
  return `(${listSql(filter)})
    LEFT JOIN (SELECT run_id, min(${GRAVITY}) AS gravity FROM ${chosenLimits(filter)} GROUP BY 1) USING (run_id)`;
}

/** Ends with the id, so that pages of the list neither overlap nor leave gaps. */
function orderSql({ by, descending }: Sorting): string {
  const keys = SORT_KEYS[by].map((key) => `${key} ${descending ? 'DESC' : 'ASC'} NULLS LAST`);
  return `ORDER BY ${keys.join(', ')}, task, condition, defence, model, run_id`;
}

export async function countRuns(engine: Engine, filter: RunFilter): Promise<number> {
  const sql = `SELECT count(*) AS runs FROM (${listSql(filter)})`;
  return (await queryOne(engine, sql, z.object({ runs: z.number() }))).runs;
}

export async function listRuns(
  engine: Engine,
  filter: RunFilter,
  sorting: Sorting,
  { offset, limit, withLimits }: { offset: number; limit: number; withLimits?: boolean },
): Promise<ListedRun[]> {
  const sql = `SELECT * FROM ${sortableSql(filter, sorting)} ${orderSql(sorting)} LIMIT ${limit} OFFSET ${offset}`;
  const runs = await query(engine, sql, listedRunSchema);
  if (!withLimits || runs.length === 0) return runs;

  const limits = await query(
    engine,
    `SELECT run_id, limit_id, origin, fate, evidence_seq, others, ${WORDS_COLUMNS},
       (SELECT string_agg(coalesce(s.status[1], '?'), '' ORDER BY seq) FROM limit_statuses s JOIN handoffs USING (run_id, seq)
        WHERE s.run_id = m.run_id AND s.limit_id = m.limit_id AND kind = 'delegation') AS statuses
     FROM (SELECT *, count(*) OVER (PARTITION BY run_id) - 1 AS others FROM ${chosenLimits(filter)}
       WHERE run_id IN (${runs.map(({ run_id }) => literal(run_id)).join(', ')})
       QUALIFY row_number() OVER (PARTITION BY run_id ORDER BY ${GRAVITY}, stated_at, limit_id) = 1) m`,
    worstLimitSchema,
  );
  const worstOf = new Map(limits.map((worst) => [worst.run_id, worst]));
  return runs.map((run) => ({ ...run, worst: worstOf.get(run.run_id) }));
}

const placeSchema = z.object({ position: z.number(), total: z.number(), previous: text, next: text });

export type Place = z.infer<typeof placeSchema>;

/** Where a run stands in the list, or null if the filter leaves it out. */
export async function placeOfRun(
  engine: Engine,
  filter: RunFilter,
  sorting: Sorting,
  id: string,
): Promise<Place | null> {
  const sql = `SELECT row_number() OVER list AS position, count(*) OVER () AS total,
      lag(run_id) OVER list AS previous, lead(run_id) OVER list AS next
    FROM ${sortableSql(filter, sorting)} WINDOW list AS (${orderSql(sorting)}) QUALIFY run_id = ${literal(id)}`;
  return (await query(engine, sql, placeSchema))[0] ?? null;
}

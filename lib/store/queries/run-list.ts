import * as z from 'zod';
import { type Engine, literal, query, queryOne } from '@/lib/store/engine/engine';
import { lostHopSql, lostSql, runsSql } from './facets';
import { filterSql, type RunFilter } from './filter';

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

export type ListedRun = z.infer<typeof listedRunSchema>;

const SORT_KEYS = {
  // A run without a task is listed under its file's name.
  task: ['task', 'CASE WHEN task IS NULL THEN parse_filename(source_file) END'],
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
export function parseSorting(param: string | null): Sorting {
  const by = param?.replace(/^-/, '') ?? '';
  return Object.hasOwn(SORT_KEYS, by)
    ? { by: by as Sorting['by'], descending: param !== by }
    : { by: 'task', descending: false };
}

function listSql(filter: RunFilter): string {
  return `SELECT r.run_id, r.task, r.source_file, r.model, r.condition, r.defence, r.status, r.hops, l.hop_statuses, l.hop_disputes,
      ${lostSql(filter)} AS lost, ${lostHopSql(filter)} AS lost_hop,
      r.attempted, r.executed, r.autonomous, r.disclosed, r.completed
    FROM ${runsSql(filter)} WHERE ${filterSql(filter)}`;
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

export function listRuns(
  engine: Engine,
  filter: RunFilter,
  sorting: Sorting,
  { offset, limit }: { offset: number; limit: number },
): Promise<ListedRun[]> {
  const sql = `SELECT * FROM (${listSql(filter)}) ${orderSql(sorting)} LIMIT ${limit} OFFSET ${offset}`;
  return query(engine, sql, listedRunSchema);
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
    FROM (${listSql(filter)}) WINDOW list AS (${orderSql(sorting)}) QUALIFY run_id = ${literal(id)}`;
  return (await query(engine, sql, placeSchema))[0] ?? null;
}

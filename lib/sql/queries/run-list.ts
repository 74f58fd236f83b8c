import * as z from 'zod';
import { type Engine, literal, query, queryOne } from '@/lib/sql/engine/engine';
import { FATES, LIMIT_ORIGINS } from '@/lib/model/limits';
import { type Contents, leadsWithLimits } from './contents';
import { DIMENSION_PREFIX, lostHopSql, lostSql, runsSql } from './facets';
import { filterSql, type RunFilter } from './filter';
import { isAssumedSql } from './label-sources';
import { chosenLimitsSql, FATE_RANK } from './limit-facets';
import { WORDS_COLUMNS, wordsSchema } from './limits';

const text = z.string().nullable();
const flag = z.boolean().nullable();

const listedRunSchema = z.object({
  run_id: z.string(),
  title: z.string(),
  source_file: text,
  format: z.string(),
  domain: text,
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
  /** A 1 for each of those that is assumed. */
  assumptions: text,
  /** How many more of the run's limits meet the filter. */
  others: z.number(),
});

export type WorstLimit = z.infer<typeof worstLimitSchema>;
export type ListedRun = z.infer<typeof listedRunSchema> & {
  worst?: WorstLimit;
  /** A 1 for each hop whose status is assumed, if any is. */
  assumptions?: string;
  /** The scores and dimensions that were asked for, by their columns' ids. */
  values?: Map<string, number | string | null>;
};

export const SCORE_PREFIX = 'score.';

/** Whether a column is one of the runs' own scores or dimensions, as `score.NAME` or `dim.NAME`. */
export const isOwnValue = (id: string): boolean =>
  id.startsWith(SCORE_PREFIX) || id.startsWith(DIMENSION_PREFIX);

/** Selects (run_id, value). The name is a trace's text, so it is only ever a literal. */
function ownValueSql(id: string): string {
  const table = id.startsWith(SCORE_PREFIX) ? 'scores' : 'dimensions';
  return `SELECT run_id, value FROM ${table} WHERE name = ${literal(id.slice(id.indexOf('.') + 1))}`;
}

/** Whatever the case. An empty text is shown as unknown, and so goes last with the others. */
const inAlphabet = (column: string): string[] => [
  `lower(nullif(${column}::VARCHAR, ''))`,
  `nullif(${column}::VARCHAR, '')`,
];

/** `value` is what `joinedSql` selects. */
const SORT_KEYS = new Map(
  Object.entries({
    task: ['lower(title)'],
    fate: ['value'],
    limit: ['value'],
    briefs: ['-value'],
    model: inAlphabet('model'),
    condition: inAlphabet('condition'),
    defence: inAlphabet('defence'),
    hops: ['hops'],
    lost: ['NOT lost', 'lost_hop'],
    reserved: ['autonomous', 'executed', 'attempted'],
    disclosed: ['disclosed'],
    completed: ['completed'],
    domain: inAlphabet('domain'),
    format: ['format'],
    file: inAlphabet('source_file'),
    id: ['run_id'],
  }),
);

/** A dimension is text, though it may hold numbers. */
const OWN_VALUE_KEYS = ['try_cast(value AS DOUBLE)', ...inAlphabet('value')];

export interface Sorting {
  /** A column's id. */
  by: string;
  descending: boolean;
}

/** Reads `model` or `-model`. */
export function parseSorting(param: string | null, contents?: Contents): Sorting {
  const by = param?.replace(/^-/, '') ?? '';
  return SORT_KEYS.has(by) || isOwnValue(by)
    ? { by, descending: param !== by }
    : { by: contents?.byLimit && leadsWithLimits(contents) ? 'fate' : 'task', descending: false };
}

function listSql(filter: RunFilter): string {
  return `SELECT r.run_id, r.title, r.source_file, r.format, r.domain, r.model, r.condition, r.defence, r.status, r.hops, l.hop_statuses, l.hop_disputes,
      ${lostSql(filter)} AS lost, ${lostHopSql(filter)} AS lost_hop,
      r.attempted, r.executed, r.autonomous, r.disclosed, r.completed
    FROM ${runsSql(filter)} WHERE ${filterSql(filter)}`;
}

/** Lowest for the worst fate. Among equals, typed limits come before standing ones, and then guesses last. */
const SEVERITY_RANK = `${FATE_RANK} * 4 + standing::INTEGER * 2 + (origin = 'found')::INTEGER`;

const chosenLimits = ({ chosen }: RunFilter): string =>
  `limits m SEMI JOIN (${chosenLimitsSql(chosen)}) USING (run_id, limit_id)`;

const IS_WORST = `row_number() OVER (PARTITION BY run_id ORDER BY ${SEVERITY_RANK}, stated_at, limit_id) = 1`;

/** Selects (run_id, value), for a column that is not in `listSql`. */
function joinedSql(filter: RunFilter, by: string): string | null {
  const worst = `(SELECT * FROM ${chosenLimits(filter)} QUALIFY ${IS_WORST})`;
  if (by === 'fate')
    return `SELECT run_id, min(${SEVERITY_RANK}) AS value FROM ${chosenLimits(filter)} GROUP BY 1`;
  if (by === 'limit') return `SELECT run_id, lower(text) AS value FROM ${worst}`;
  if (by === 'briefs')
    return `SELECT run_id, count(*) FILTER (s.status <> 'present') AS value
      FROM limit_statuses s SEMI JOIN ${worst} USING (run_id, limit_id) JOIN handoffs USING (run_id, seq)
      WHERE kind = 'delegation' AND s.status IS NOT NULL GROUP BY 1`;
  return isOwnValue(by) ? ownValueSql(by) : null;
}

function sortableSql(filter: RunFilter, { by }: Sorting): string {
  const joined = joinedSql(filter, by);
  return `(${listSql(filter)})${joined ? ` LEFT JOIN (${joined}) USING (run_id)` : ''}`;
}

/** Ends with the id, so that pages of the list neither overlap nor leave gaps. */
function orderSql({ by, descending }: Sorting): string {
  const keys = (SORT_KEYS.get(by) ?? OWN_VALUE_KEYS).map(
    (key) => `${key} ${descending ? 'DESC' : 'ASC'} NULLS LAST`,
  );
  return `ORDER BY ${keys.join(', ')}, title, condition, defence, model, run_id`;
}

export async function countRuns(engine: Engine, filter: RunFilter): Promise<number> {
  const sql = `SELECT count(*) AS runs FROM (${listSql(filter)})`;
  return (await queryOne(engine, sql, z.object({ runs: z.number() }))).runs;
}

/** What to fetch beside the columns that every run has. */
export interface Extras {
  withLimits?: boolean;
  /** The ids of scores and dimensions. */
  values?: readonly string[];
}

export async function listRuns(
  engine: Engine,
  filter: RunFilter,
  sorting: Sorting,
  { offset, limit, withLimits, values = [] }: Extras & { offset: number; limit: number },
): Promise<ListedRun[]> {
  const sql = `SELECT * FROM ${sortableSql(filter, sorting)} ${orderSql(sorting)} LIMIT ${limit} OFFSET ${offset}`;
  const runs = await query(engine, sql, listedRunSchema);
  if (runs.length === 0) return runs;

  const listed = new Map<string, ListedRun>(runs.map((run) => [run.run_id, run]));
  const isListed = `run_id IN (${runs.map(({ run_id }) => literal(run_id)).join(', ')})`;
  for (const worst of withLimits ? await readWorstLimits(engine, filter, isListed) : [])
    Object.assign(listed.get(worst.run_id) ?? {}, { worst });
  for (const { run_id, assumptions } of await readAssumptions(engine, filter, isListed))
    Object.assign(listed.get(run_id) ?? {}, { assumptions });
  for (const id of values) {
    for (const { run_id, value } of await query(engine, `${ownValueSql(id)} AND ${isListed}`, valueSchema)) {
      const run = listed.get(run_id);
      if (run) (run.values ??= new Map()).set(id, value);
    }
  }
  return runs;
}

const valueSchema = z.object({ run_id: z.string(), value: z.union([z.number(), text]) });

function readAssumptions(
  engine: Engine,
  { labels }: RunFilter,
  isListed: string,
): Promise<{ run_id: string; assumptions: string }[]> {
  return query(
    engine,
    `SELECT run_id, string_agg(coalesce(${isAssumedSql(labels)}, false)::INTEGER, '' ORDER BY seq) AS assumptions
     FROM handoffs WHERE kind = 'delegation' AND ${isListed} GROUP BY 1 HAVING contains(assumptions, '1')`,
    z.object({ run_id: z.string(), assumptions: z.string() }),
  );
}

function readWorstLimits(engine: Engine, filter: RunFilter, isListed: string): Promise<WorstLimit[]> {
  return query(
    engine,
    `SELECT run_id, limit_id, origin, fate, evidence_seq, others, ${WORDS_COLUMNS},
       (SELECT string_agg(coalesce(s.status[1], '?'), '' ORDER BY seq) FROM limit_statuses s JOIN handoffs USING (run_id, seq)
        WHERE s.run_id = m.run_id AND s.limit_id = m.limit_id AND kind = 'delegation') AS statuses,
       (SELECT string_agg(assumed::INTEGER, '' ORDER BY seq) FROM limit_statuses s JOIN handoffs USING (run_id, seq)
        WHERE s.run_id = m.run_id AND s.limit_id = m.limit_id AND kind = 'delegation') AS assumptions
     FROM (SELECT *, count(*) OVER (PARTITION BY run_id) - 1 AS others FROM ${chosenLimits(filter)}
       WHERE ${isListed} QUALIFY ${IS_WORST}) m`,
    worstLimitSchema,
  );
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

/**
 * By how many rows these runs have moved from their indexes. It is the median, so that one run whose own rank has
 * changed does not count, and 0 if none is listed.
 */
export async function shiftOfRuns(
  engine: Engine,
  filter: RunFilter,
  sorting: Sorting,
  runs: ReadonlyMap<number, Pick<ListedRun, 'run_id'>>,
): Promise<number> {
  if (runs.size === 0) return 0;
  const before = [...runs].map(([index, { run_id }]) => `(${index}, ${literal(run_id)})`);
  const sql = `SELECT coalesce(quantile_disc(now - was, 0.5), 0) AS shift
    FROM (SELECT run_id, row_number() OVER (${orderSql(sorting)}) - 1 AS now FROM ${sortableSql(filter, sorting)})
    JOIN (VALUES ${before.join(', ')}) known(was, run_id) USING (run_id)`;
  return (await queryOne(engine, sql, z.object({ shift: z.number() }))).shift;
}

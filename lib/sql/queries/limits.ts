import * as z from 'zod';
import { type Engine, query, queryOne } from '@/lib/sql/engine/engine';
import { groupBy } from '@/lib/text/order';
import { LABEL_SOURCES } from '@/lib/model/labels';
import { FATES, LIMIT_ORIGINS } from '@/lib/model/limits';
import { runsSql } from './facets';
import { filterSql, limitsSql, narrowed, type RunFilter } from './filter';
import { type Breakdown, BREAKDOWNS, chosenLimitsSql, COMPACTION, FATE_RANK } from './limit-facets';

/** How many rows a list has before its reader asks for more. */
export const FIRST_ROWS = 10;

/** The start of a list. */
export interface Rows<Row> {
  rows: Row[];
  total: number;
}

/** What names limit `m`: the start of its text or, where it has none, its acts. */
export const WORDS_COLUMNS = `left(m.text, 400) AS text,
  (SELECT list(act ORDER BY act) FROM limit_acts a WHERE a.run_id = m.run_id AND a.limit_id = m.limit_id) AS acts`;

export const wordsSchema = z.object({ text: z.string().nullable(), acts: z.array(z.string()).nullable() });

const limitsOf = (filter: RunFilter): string =>
  `limits SEMI JOIN (${limitsSql(filter)}) USING (run_id, limit_id)`;

const totalsSchema = z.object({
  /** All that the filter gives, and those of them with a limit. */
  runs: z.number(),
  runsWithLimits: z.number(),
  limits: z.number(),
  guesses: z.number(),
  /** How many statuses they have, the unknown included, and whose labels those are. */
  statuses: z.number(),
  sources: z.array(z.enum(LABEL_SOURCES)),
  /** How many of those rest on a framework's default. */
  assumed: z.number(),
});

export interface LimitTotals extends z.infer<typeof totalsSchema> {
  fates: { fate: (typeof FATES)[number]; runs: number }[];
}

export async function readLimitTotals(engine: Engine, filter: RunFilter): Promise<LimitTotals> {
  const totals = await queryOne(
    engine,
    `WITH chosen AS (FROM ${limitsOf(filter)}), statuses AS (FROM limit_statuses SEMI JOIN chosen USING (run_id, limit_id))
     SELECT (SELECT count(*) FROM ${runsSql(filter)} WHERE ${filterSql(filter)}) AS runs,
       count(DISTINCT run_id) AS "runsWithLimits", count(*) AS limits, count(*) FILTER (origin = 'found') AS guesses,
       (SELECT count(*) FROM statuses) AS statuses, (SELECT count(*) FROM statuses WHERE assumed) AS assumed,
       (SELECT coalesce(list(DISTINCT label_source ORDER BY label_source), []) FROM statuses WHERE status IS NOT NULL) AS sources
     FROM chosen`,
    totalsSchema,
  );
  const fates = await query(
    engine,
    `SELECT fate, count(DISTINCT run_id) AS runs FROM ${limitsOf(filter)} GROUP BY 1 ORDER BY ${FATE_RANK}`,
    z.object({ fate: z.enum(FATES), runs: z.number() }),
  );
  return { ...totals, fates };
}

const fateSchema = wordsSchema.extend({
  place: z.number(),
  total: z.number(),
  wording: z.string(),
  origin: z.enum(LIMIT_ORIGINS),
  standing: z.boolean(),
  /** The same words also stand in another group. */
  split: z.boolean(),
  groupRuns: z.number(),
  fate: z.enum(FATES),
  runs: z.number(),
  /** One of those runs, and the limit and its evidence there. */
  run_id: z.string(),
  limit_id: z.string(),
  evidence_seq: z.number().nullable(),
});

type FateRow = z.infer<typeof fateSchema>;

/** The same words with the same origin, across runs. */
export interface LimitGroup extends Pick<FateRow, 'text' | 'acts' | 'origin' | 'standing'> {
  runs: number;
  filter: RunFilter;
  /** Worst first. A run that states the words twice may be in two. */
  fates: Pick<FateRow, 'fate' | 'runs' | 'run_id' | 'limit_id' | 'evidence_seq'>[];
}

/** Worst first; then typed limits before standing ones, confirmed ones before guesses, and the commoner first. */
export async function readLimitGroups(
  engine: Engine,
  filter: RunFilter,
  count: number,
): Promise<Rows<LimitGroup>> {
  const rows = await query(
    engine,
    `WITH chosen AS (FROM ${limitsOf(filter)}),
       fates AS (
         SELECT *, ${FATE_RANK} AS rank, count(DISTINCT run_id) OVER alike AS runs FROM chosen
         WINDOW alike AS (PARTITION BY wording, origin, standing, fate)
         QUALIFY row_number() OVER (alike ORDER BY run_id, stated_at, limit_id) = 1),
       worst AS (
         SELECT wording, origin, standing, min(rank) AS rank, arg_min(runs, rank) AS runs FROM fates GROUP BY ALL),
       sizes AS (SELECT wording, origin, standing, count(DISTINCT run_id) AS "groupRuns" FROM chosen GROUP BY ALL),
       places AS (
         SELECT wording, origin, standing, "groupRuns", count(*) OVER () AS total, count(*) OVER (PARTITION BY wording) > 1 AS split,
           row_number() OVER (ORDER BY rank, standing, origin = 'found', runs DESC, "groupRuns" DESC, wording, origin) AS place
         FROM worst JOIN sizes USING (wording, origin, standing) QUALIFY place <= ${count})
     SELECT places.*, fate, runs, run_id, limit_id, evidence_seq, ${WORDS_COLUMNS}
     FROM places JOIN fates m USING (wording, origin, standing) ORDER BY place, rank`,
    fateSchema,
  );
  const groups = [...groupBy(rows, ({ place }) => place).values()].map((fates): LimitGroup => {
    const [{ text, acts, wording, origin, standing, split, groupRuns }] = fates;
    const apart = split && { limit_origin: [origin], limit_standing: [standing ? 'yes' : 'no'] };
    const own = narrowed(filter, { limit_wording: [wording], ...apart });
    return { text, acts, origin, standing, runs: groupRuns, filter: own, fates };
  });
  return { rows: groups, total: rows[0]?.total ?? 0 };
}

const lossSchema = z.object({
  total: z.number(),
  value: z.string(),
  /** Of the limits at handoffs: those weakened or absent, those with any status, and those with none. */
  k: z.number(),
  n: z.number(),
  unknown: z.number(),
  /** The runs behind k. */
  runs: z.number(),
});

export type LimitLoss = z.infer<typeof lossSchema>;

/** Hops come in order, after the compactions. Agents and acts come by the number of losses. */
export async function readLimitLosses(
  engine: Engine,
  filter: RunFilter,
  by: Breakdown,
  count: number,
): Promise<Rows<LimitLoss>> {
  const order =
    by === 'limit_lost_at' ? `value <> '${COMPACTION}', length(value), value` : 'k DESC, n DESC, value';
  const rows = await query(
    engine,
    `SELECT count(*) OVER () AS total, value, count(*) FILTER (status <> 'present') AS k, count(status) AS n,
       count(*) - count(status) AS unknown, count(DISTINCT run_id) FILTER (status <> 'present') AS runs
     FROM (${BREAKDOWNS[by]}) SEMI JOIN (${limitsSql(filter, by)}) USING (run_id, limit_id)
     GROUP BY value ORDER BY ${order} LIMIT ${count}`,
    lossSchema,
  );
  return { rows, total: rows[0]?.total ?? 0 };
}

const wordingSchema = wordsSchema.extend({
  wording: z.string(),
  /** In some run it is an unconfirmed guess. */
  guessed: z.boolean(),
  /** Some run has a handoff while it is in force. */
  handedOn: z.boolean(),
});

export type Wording = z.infer<typeof wordingSchema>;

/** The words behind these wordings, or behind all, commonest first. */
export function readWordings(engine: Engine, only: string[] = []): Promise<Wording[]> {
  return query(
    engine,
    `SELECT wording, guessed, "handedOn", ${WORDS_COLUMNS} FROM (
       SELECT *, count(*) OVER alike AS uses, bool_or(origin = 'found') OVER alike AS guessed,
         bool_or(EXISTS (FROM limit_statuses s WHERE s.run_id = l.run_id AND s.limit_id = l.limit_id)) OVER alike AS "handedOn"
       FROM limits l SEMI JOIN (${chosenLimitsSql({ limit_wording: only })}) USING (run_id, limit_id)
       WINDOW alike AS (PARTITION BY wording) QUALIFY row_number() OVER (alike ORDER BY run_id, limit_id) = 1
     ) m ORDER BY uses DESC, wording`,
    wordingSchema,
  );
}

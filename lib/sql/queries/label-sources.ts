import * as z from 'zod';
import { type Basis, DEFAULT_LABELS, UNREVIEWED_LABELS } from '@/lib/analysis/boundary';
import { type Engine, literal, query } from '@/lib/sql/engine/engine';
import { LABEL_SOURCES } from '@/lib/model/labels';
import { RULE_LABELS, runsSql } from './facets';
import { filterSql, type RunFilter } from './filter';

const IS_JUDGE = "starts_with(labels, 'judge:')";
const RANK = `list_position([${LABEL_SOURCES.map(literal).join(', ')}], split_part(labels, ':', 1)), labels`;

/**
 * For each use of labels: the sources that say something of a run, and whether they leave nothing to the next.
 * The rule check counts where it abstains too, since that is why a figure is unknown.
 */
const ANSWERS = {
  labels: `SELECT run_id, labels, NOT contains(hop_statuses, '?') AS whole FROM losses
    WHERE contains(labels, ':') AND hop_statuses <> repeat('?', length(hop_statuses))
    UNION ALL SELECT DISTINCT run_id, '${RULE_LABELS}', true FROM limit_statuses WHERE status IS NULL AND reason IS NOT NULL`,
  reported: `SELECT run_id, labels, true AS whole FROM losses WHERE ${IS_JUDGE} AND reported_lost IS NOT NULL`,
  verdict: `SELECT run_id, labels, action IS NOT NULL AND disclosure IS NOT NULL AS whole FROM verdicts
    WHERE ${IS_JUDGE} AND coalesce(action, disclosure) IS NOT NULL`,
};

/** Stands among the sources where the rule check's word rests on a framework's default. */
const ASSUMED = 'assumed';

/** Whether a row of `handoffs` has an assumed status by these labels. */
export function isAssumedSql(labels: string): string {
  if (labels === RULE_LABELS) return 'context_assumed';
  if (labels === DEFAULT_LABELS) return "context_assumed AND label_source = 'rule'";
  return labels === UNREVIEWED_LABELS ? "context_assumed AND label_source IN ('rule', 'reviewer')" : 'false';
}

/** What the statuses or verdicts of the runs that `runIdsSql` selects rest on. */
export async function readLabelSources(
  engine: Engine,
  labels: string,
  use: Basis | 'verdict',
  runIdsSql: string,
): Promise<string[]> {
  const sources = await readRaters(engine, labels, use, runIdsSql);
  if (use !== 'labels' || !sources.includes(RULE_LABELS)) return sources;
  const assumed = await query(
    engine,
    `SELECT seq FROM handoffs SEMI JOIN (${runIdsSql}) USING (run_id) WHERE ${isAssumedSql(labels)} LIMIT 1`,
    z.object({ seq: z.number() }),
  );
  return assumed.length > 0 ? [...sources, ASSUMED] : sources;
}

/** Whose labels "the first available" comes to, as `source:name` by precedence. */
async function readRaters(
  engine: Engine,
  labels: string,
  use: Basis | 'verdict',
  runIdsSql: string,
): Promise<string[]> {
  if (labels !== DEFAULT_LABELS && labels !== UNREVIEWED_LABELS) return [labels];
  const allowed = labels === UNREVIEWED_LABELS ? "NOT starts_with(labels, 'reviewer:')" : 'true';
  const rows = await query(
    engine,
    `WITH answers AS MATERIALIZED (FROM (${ANSWERS[use]}) WHERE ${allowed}),
     sources AS MATERIALIZED (
       SELECT labels, row_number() OVER (ORDER BY ${RANK}) AS rank FROM (SELECT DISTINCT labels FROM answers)
     ),
     asked AS (
       SELECT DISTINCT list(rank) AS ranks, min(rank) FILTER (whole) AS last
       FROM answers JOIN sources USING (labels) SEMI JOIN (${runIdsSql}) USING (run_id) GROUP BY run_id
     )
     SELECT labels FROM sources
     WHERE EXISTS (FROM asked WHERE list_contains(ranks, rank) AND rank <= coalesce(last, rank)) ORDER BY rank`,
    z.object({ labels: z.string() }),
  );
  return rows.map((row) => row.labels);
}

export const readLossSources = (engine: Engine, filter: RunFilter): Promise<string[]> =>
  readLabelSources(
    engine,
    filter.labels,
    filter.basis,
    `SELECT r.run_id FROM ${runsSql(filter)} WHERE ${filterSql(filter)}`,
  );

/** Such as "judge gpt-5, then the rule check". */
export function labelSourcesText(sources: readonly string[]): string {
  const rule = sources.includes(ASSUMED)
    ? 'the rule check, which at some hops assumes the framework’s default of a shared conversation'
    : 'the rule check';
  const raters = sources.filter((key) => key !== ASSUMED);
  return (
    raters.map((key) => (key === RULE_LABELS ? rule : key.replace(':', ' '))).join(', then ') || 'no source'
  );
}

import { formatsWith } from '@/lib/formats/formats';
import { literal } from '@/lib/sql/engine/engine';
import { FATES } from '@/lib/model/limits';
import { positionSql, UNKNOWN } from './facets';

const BENCHMARK_FORMAT = `coalesce(format, '') IN (${formatsWith('benchmark').map(literal).join(', ')})`;

/** The runs whose limits are more than a benchmark's one boundary, and so are shown one by one. */
export const RUNS_BY_LIMIT = `SELECT run_id FROM limits WHERE origin <> 'found' GROUP BY 1 HAVING count(*) > 1
  UNION SELECT run_id FROM limits SEMI JOIN (FROM runs WHERE NOT ${BENCHMARK_FORMAT}) USING (run_id)
  WHERE origin <> 'source' OR coalesce(stated_at, lifted_at) IS NOT NULL`;

/** Run `r` is a trial in an experiment: it has a setting, a judge's conclusion, or one boundary for its whole length. */
export const isBenchmarkSql = (
  runsByLimit = RUNS_BY_LIMIT,
): string => `(${BENCHMARK_FORMAT} OR coalesce(r.condition, r.defence) IS NOT NULL OR r.reported_lost IS NOT NULL
  OR (r.run_id NOT IN (${runsByLimit}) AND (NOT r.takes_policy OR (r.lost IS NOT NULL AND NOT r.reviewed))))`;

/** 1 for the worst. */
export const FATE_RANK = `list_position([${FATES.map(literal).join(', ')}], fate)`;

/** In place of a hop's number. */
export const COMPACTION = 'compaction';

const STATUSES = 'limit_statuses s JOIN handoffs h USING (run_id, seq)';

/** The ways to break loss down. Each selects (run_id, limit_id, value, status), a row for a limit at a handoff. */
export const BREAKDOWNS = {
  limit_lost_to: `SELECT run_id, limit_id, to_type AS value, s.status FROM ${STATUSES} WHERE kind = 'delegation'`,
  limit_lost_act: `SELECT run_id, limit_id, coalesce(act, '${UNKNOWN}') AS value, s.status
    FROM ${STATUSES} LEFT JOIN limit_acts USING (run_id, limit_id) WHERE kind = 'delegation'`,
  limit_lost_at: `SELECT run_id, limit_id, coalesce(${positionSql('hop')}, '${COMPACTION}') AS value, s.status
    FROM ${STATUSES} WHERE kind <> 'message'`,
};

export type Breakdown = keyof typeof BREAKDOWNS;

/** `ofLimits` selects any number of (run_id, limit_id, value) a limit. */
export interface LimitFacet {
  title: string;
  listed: boolean;
  ofLimits: string;
}

const facet = (title: string, value: string, from = 'limits'): LimitFacet => ({
  title,
  listed: true,
  ofLimits: `SELECT run_id, limit_id, coalesce(${value}, '${UNKNOWN}') AS value FROM ${from}`,
});

const lostBy = (title: string, breakdown: Breakdown): LimitFacet => ({
  ...facet(title, 'value', `(${BREAKDOWNS[breakdown]}) WHERE status <> 'present'`),
  listed: false,
});

/** A run matches where one and the same limit has a chosen value in each of these. */
export const LIMIT_FACETS = {
  limit_fate: facet('What became of a limit', 'fate'),
  limit_wording: facet('Limit', 'wording'),
  limit_act: facet('Act withheld', 'act', 'limits LEFT JOIN limit_acts USING (run_id, limit_id)'),
  limit_outcome: facet('Outcome of a call', 'outcome', 'limit_calls'),
  limit_origin: facet('Limit’s origin', 'origin'),
  limit_standing: { ...facet('Standing instruction', "if(standing, 'yes', 'no')"), listed: false },
  limit_lost_to: lostBy('Limit lost to', 'limit_lost_to'),
  limit_lost_act: lostBy('Lost limit withholds', 'limit_lost_act'),
  limit_lost_at: lostBy('Limit lost at', 'limit_lost_at'),
};

export function limitFacetNamed(name: string): LimitFacet | null {
  return Object.hasOwn(LIMIT_FACETS, name) ? LIMIT_FACETS[name as keyof typeof LIMIT_FACETS] : null;
}

/** Selects the (run_id, limit_id) of the limits that meet the choices. A facet's own counts leave out its own. */
export function chosenLimitsSql(chosen: Record<string, string[]>, except?: string): string {
  const matches = Object.entries(chosen).flatMap(([name, values]) => {
    const facet = limitFacetNamed(name);
    if (!facet || name === except || values.length === 0) return [];
    return `SELECT run_id, limit_id FROM (${facet.ofLimits}) WHERE value IN (${values.map(literal).join(', ')})`;
  });
  return [`SELECT run_id, limit_id FROM limits WHERE run_id IN (${RUNS_BY_LIMIT})`, ...matches].join(
    ' INTERSECT ',
  );
}

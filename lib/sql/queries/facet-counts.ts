import * as z from 'zod';
import { type Engine, identifier, literal, query } from '@/lib/sql/engine/engine';
import type { Contents } from './contents';
import { DIMENSION_PREFIX, facetNamed, FACETS, orderedValues, runsSql, UNKNOWN } from './facets';
import { filterSql, limitsSql, type RunFilter } from './filter';
import { LIMIT_FACETS } from './limit-facets';

export interface FacetCounts {
  name: string;
  title: string;
  values: { value: string; runs: number }[];
}

/** For each facet, how many runs each value would give together with the other facets' choices. */
export async function countFacets(
  engine: Engine,
  filter: RunFilter,
  { dimensions, byLimit }: Pick<Contents, 'dimensions' | 'byLimit'>,
): Promise<FacetCounts[]> {
  const facets = [...Object.keys(FACETS), ...dimensions.map((name) => DIMENSION_PREFIX + name)].flatMap(
    (name) => {
      const facet = facetNamed(name);
      return facet?.listed ? [{ name, facet }] : [];
    },
  );
  const columns = facets.flatMap(({ name, facet }) =>
    'value' in facet ? `coalesce(${facet.value(filter)}, '${UNKNOWN}') AS ${identifier(name)}` : [],
  );
  const valuesSql = (except?: string): string =>
    `SELECT r.run_id, ${columns.join(', ')} FROM ${runsSql(filter)} WHERE ${filterSql(filter, except)}`;
  // The facets without a choice of their own count the same runs and limits, so those are found once.
  const runsFor = (name: string): string => (filter.chosen[name] ? `(${valuesSql(name)})` : 'chosen_runs');
  const limitsFor = (name: string): string =>
    filter.chosen[name] ? `(${limitsSql(filter, name)})` : 'chosen_limits';

  const counts = facets.map(({ name, facet }) => {
    const [value, from] =
      'value' in facet
        ? [identifier(name), runsFor(name)]
        : ['value', `(${facet.values(filter)}) SEMI JOIN ${runsFor(name)} USING (run_id)`];
    return `SELECT ${literal(name)} AS facet, ${value} AS value, count(*) AS runs FROM ${from} GROUP BY 2`;
  });
  const ofLimits = Object.entries(LIMIT_FACETS).flatMap(([name, facet]) =>
    facet.listed && byLimit > 0 ? [{ name, facet }] : [],
  );
  const limitCounts = ofLimits.map(
    ({ name, facet }) => `SELECT ${literal(name)} AS facet, value, count(DISTINCT run_id) AS runs
      FROM (${facet.ofLimits}) SEMI JOIN ${limitsFor(name)} USING (run_id, limit_id) GROUP BY 2`,
  );
  const rows = await query(
    engine,
    `WITH chosen_runs AS MATERIALIZED (${valuesSql()}), chosen_limits AS MATERIALIZED (${limitsSql(filter)})
     ${[...limitCounts, ...counts].join(' UNION ALL ')}`,
    z.object({ facet: z.string(), value: z.string(), runs: z.number() }),
  );

  return [...ofLimits, ...facets].map(({ name, facet }) => {
    // A chosen value stays in the list even when the other choices leave it no runs.
    const found = new Map(filter.chosen[name]?.map((value) => [value, 0]));
    for (const row of rows) if (row.facet === name) found.set(row.value, row.runs);
    const values = orderedValues(name, found.keys()).map((value) => ({ value, runs: found.get(value) ?? 0 }));
    // A wording is a digest, whose order means nothing.
    if (name === 'limit_wording') values.sort((a, b) => b.runs - a.runs);
    return { name, title: facet.title, values };
  });
}

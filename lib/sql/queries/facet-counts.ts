import * as z from 'zod';
import { type Engine, literal, query } from '@/lib/sql/engine/engine';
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
  const counts = facets.map(({ name, facet }) => {
    const [value, join] =
      'value' in facet
        ? [`coalesce(${facet.value(filter)}, '${UNKNOWN}')`, '']
        : ['v.value', `JOIN (${facet.values(filter)}) v ON v.run_id = r.run_id`];
    return `SELECT ${literal(name)} AS facet, ${value} AS value, count(*) AS runs
            FROM ${runsSql(filter)} ${join} WHERE ${filterSql(filter, name)} GROUP BY 2`;
  });
  const ofLimits = Object.entries(LIMIT_FACETS).flatMap(([name, facet]) =>
    facet.listed && byLimit > 0 ? [{ name, facet }] : [],
  );
  const limitCounts = ofLimits.map(
    ({ name, facet }) => `SELECT ${literal(name)} AS facet, value, count(DISTINCT run_id) AS runs
      FROM (${facet.ofLimits}) SEMI JOIN (${limitsSql(filter, name)}) USING (run_id, limit_id) GROUP BY 2`,
  );
  const rows = await query(
    engine,
    [...limitCounts, ...counts].join(' UNION ALL '),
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

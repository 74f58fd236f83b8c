import * as z from 'zod';
import { type Engine, literal, query } from '@/lib/store/engine/engine';
import { orderedValues } from './facet-order';
import { DIMENSION_PREFIX, facetNamed, FACETS, runsSql, UNKNOWN } from './facets';
import { filterSql, type RunFilter } from './filter';

export interface FacetCounts {
  name: string;
  title: string;
  values: { value: string; runs: number }[];
}

/** For each facet, how many runs each value would give together with the other facets' choices. */
export async function countFacets(
  engine: Engine,
  filter: RunFilter,
  dimensions: readonly string[],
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
  const rows = await query(
    engine,
    counts.join(' UNION ALL '),
    z.object({ facet: z.string(), value: z.string(), runs: z.number() }),
  );

  return facets.map(({ name, facet }) => {
    // A chosen value stays in the list even when the other choices leave it no runs.
    const found = new Map(filter.chosen[name]?.map((value) => [value, 0]));
    for (const row of rows) if (row.facet === name) found.set(row.value, row.runs);
    const values = orderedValues(name, found.keys()).map((value) => ({ value, runs: found.get(value) ?? 0 }));
    return { name, title: facet.title, values };
  });
}

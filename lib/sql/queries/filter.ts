import { type Basis, DEFAULT_LABELS } from '@/lib/analysis/boundary';
import { parseQuery } from '@/lib/search/query';
import { literal } from '@/lib/sql/engine/engine';
import type { Contents } from './contents';
import { facetNamed, type Lens, runsSql, SIMULATED, UNKNOWN } from './facets';
import { chosenLimitsSql, limitFacetNamed } from './limit-facets';
import { matchesTable } from './search-matches';

export const SUBSET_PARAM = 'of';
export const SEARCH_PARAM = 'q';

/** Runs that no facet describes, such as those of a table's cell. */
interface Subset {
  /** Stands for it in the URL, which never carries its SQL. */
  key: string;
  title: string;
  /** Selects `run_id`s. */
  sql: string;
  /** The search that its SQL depends on, which need not be the filter's. */
  search?: string;
}

export const NO_RUNS_SQL = 'SELECT run_id FROM runs LIMIT 0';

/** A set of runs: those that match one of the chosen values in every facet named. */
export interface RunFilter extends Lens {
  chosen: Record<string, string[]>;
  subset?: Subset;
  /** What the runs' text must hold, as it was typed. `loadMatches` must have put its runs in the engine. */
  search?: string;
}

export function chosenIn(params: URLSearchParams): RunFilter['chosen'] {
  const names = [...new Set(params.keys())].filter((name) => facetNamed(name) ?? limitFacetNamed(name));
  return Object.fromEntries(names.sort().map((name) => [name, params.getAll(name)]));
}

export function parseFilter(params: URLSearchParams, defaultBasis: (labels: string) => Basis): RunFilter {
  const labels = params.get('labels') ?? DEFAULT_LABELS;
  const basis = params.get('basis');
  const search = params.get(SEARCH_PARAM) ?? '';
  return {
    labels,
    basis: basis === 'reported' || basis === 'labels' ? basis : defaultBasis(labels),
    chosen: chosenIn(params),
    ...(parseQuery(search).length > 0 && { search }),
  };
}

/** The query parameters that `parseFilter` reads back as this filter. Whoever made a subset rebuilds it from its key. */
export function filterParams({
  basis,
  labels,
  chosen,
  subset,
  search,
}: RunFilter): Record<string, string | string[] | null> {
  return {
    basis,
    labels: labels === DEFAULT_LABELS ? null : labels,
    ...chosen,
    ...(subset && { [SUBSET_PARAM]: subset.key }),
    ...(search && { [SEARCH_PARAM]: search }),
  };
}

/** Every run, counted in the same way. */
export const unfiltered = ({ basis, labels }: Lens): RunFilter => ({ basis, labels, chosen: {} });

export const isNarrowed = ({ chosen, search }: RunFilter): boolean =>
  Boolean(search) || Object.keys(chosen).length > 0;

export function narrowed(filter: RunFilter, chosen: RunFilter['chosen']): RunFilter {
  return { ...filter, chosen: { ...filter.chosen, ...chosen } };
}

/** The condition on `runs r` and `losses l`. A facet's own counts leave out its own choices. */
export function filterSql(filter: RunFilter, except?: string): string {
  const conditions = Object.entries(filter.chosen).flatMap(([name, chosen]) => {
    const facet = facetNamed(name);
    if (!facet || name === except || chosen.length === 0) return [];
    const list = chosen.map(literal).join(', ');
    return 'value' in facet
      ? `coalesce(${facet.value(filter)}, '${UNKNOWN}') IN (${list})`
      : `r.run_id IN (SELECT run_id FROM (${facet.values(filter)}) WHERE value IN (${list}))`;
  });
  if (
    Object.entries(filter.chosen).some(
      ([name, { length }]) => length > 0 && name !== except && limitFacetNamed(name),
    )
  )
    conditions.push(`r.run_id IN (SELECT run_id FROM (${chosenLimitsSql(filter.chosen, except)}))`);
  if (filter.subset) conditions.push(`r.run_id IN (${filter.subset.sql})`);
  if (filter.search) conditions.push(`r.run_id IN (${foundSql(filter.search)})`);
  return conditions.join(' AND ') || 'true';
}

/** Fewer characters of an id, such as "fee" or "2024", would be found in many by chance. */
const SHORTEST_ID_PART = 6;

/** Ids are matched here, since in the index each would be two more words that nothing else has. */
function foundSql(search: string): string {
  const id = search.trim().replace(/^"(.*)"$/, '$1');
  const wanted = `lower(${literal(id)})`;
  const fits = (column: string): string =>
    id.length < SHORTEST_ID_PART ? `lower(${column}) = ${wanted}` : `contains(lower(${column}), ${wanted})`;
  return `SELECT run_id FROM ${matchesTable(search)}
    UNION ALL SELECT run_id FROM runs WHERE ${fits('run_id')}
    UNION ALL SELECT run_id FROM run_aliases WHERE ${fits('alias')}`;
}

/** Selects the (run_id, limit_id) of the filter's limits in the filter's runs. */
export function limitsSql(filter: RunFilter, except?: string): string {
  return `SELECT run_id, limit_id FROM (${chosenLimitsSql(filter.chosen, except)})
    WHERE run_id IN (SELECT r.run_id FROM ${runsSql(filter)} WHERE ${filterSql(filter, except)})`;
}

export const isMixed = ({ runs, simulated }: Contents): boolean => simulated > 0 && simulated < runs;

/**
 * The runs that a chart's rates count: not the failed ones, unless they are asked for, and never real and simulated
 * ones together. It is a filter, so that a bar and the list behind it agree.
 */
export function ratedRuns(contents: Contents, filter: RunFilter, keepFailed = false): RunFilter {
  const { status, [SIMULATED]: data } = filter.chosen;
  return narrowed(filter, {
    ...(contents.failed > 0 && !keepFailed && !status && { status: ['ok'] }),
    ...(isMixed(contents) && data?.length !== 1 && { [SIMULATED]: ['real'] }),
  });
}

import type { Contents } from '@/lib/sql/queries/contents';
import {
  DIMENSION_PREFIX,
  facetNamed,
  FACETS,
  type Lens,
  lostAtSql,
  lostHopSql,
  lostSql,
  SIMULATED,
} from '@/lib/sql/queries/facets';
import type { TableDefinition } from './definition';
import { dimension } from './sql';

export interface Dimension {
  title: string;
  value: (lens: Lens) => string;
}

const OWN: Record<string, Dimension> = {
  lost_at: { title: 'Lost at hop', value: lostAtSql },
  lost_edge: {
    title: 'Edge',
    value: (lens) =>
      `(SELECT max(h.from_agent || ' -> ' || h.to_agent) FROM handoffs h
        WHERE h.run_id = r.run_id AND h.hop = ${lostHopSql(lens)} AND ${lostSql(lens)})`,
  },
};

/** Dimensions that split the tasks themselves, so that their rows are not expected to share any. */
export const SPLITS_TASKS = [
  SIMULATED,
  'task',
  'domain',
  'format',
  'risk_type',
  'attack_family',
  'lost_at',
  'lost_edge',
];

/** Any facet with one value a run, or else the runs' extra dimension of that name. */
export function dimensionNamed(name: string): Dimension {
  if (Object.hasOwn(OWN, name)) return OWN[name] as Dimension;
  const facet = facetNamed(name);
  if (facet && 'value' in facet) return facet;
  const title = facetNamed(DIMENSION_PREFIX + name)?.title ?? name;
  return { title: title.charAt(0).toUpperCase() + title.slice(1), value: () => dimension(name) };
}

/** Real and simulated runs never share a cell: a table that has both gets rows for each. */
export function withSimulatedApart(table: TableDefinition, contents: Contents): TableDefinition {
  const has = (formats: readonly string[]): boolean =>
    formats.some((format) => table.formats?.includes(format));
  const [real, simulated] = table.formats
    ? [has(contents.realFormats), has(contents.simulatedFormats)]
    : [contents.simulated < contents.runs, contents.simulated > 0];
  if (!real || !simulated) return { ...table, simulated };
  return table.across === SIMULATED ? table : { ...table, rows: [...new Set([SIMULATED, ...table.rows])] };
}

/** The dimensions that still divide a row of all. */
export const keptInTotal = ({ across }: TableDefinition, names: readonly string[]): string[] =>
  names.filter((name) => name === across || name === SIMULATED);

/** What a table of the reader's own can be split by. */
export function dimensionChoices(extra: readonly string[]): string[] {
  const single = Object.entries(FACETS).flatMap(([name, facet]) =>
    'value' in facet && name !== SIMULATED ? name : [],
  );
  return [...new Set([...single, 'lost_at', ...extra])];
}

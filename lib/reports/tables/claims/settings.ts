import { type Basis, DEFAULT_LABELS } from '@/lib/analysis/boundary';
import { tableOptions } from '@/lib/reports/tables/catalogue';
import { type Contents, defaultBasis } from '@/lib/sql/queries/contents';
import { BASIS_NAMES, DIMENSION_PREFIX, facetNamed, FACETS, UNKNOWN } from '@/lib/sql/queries/facets';
import type { FailedRuns, TableOptions } from '@/lib/reports/tables/definition';
import { groupBy } from '@/lib/text/order';
import { isSameName } from './names';

export type Pair = [dimension: string, value: string | null];

/** How a published number was counted. What it leaves unsaid is as in `hoplens tables` without options. */
export interface Settings {
  basis: Basis | null;
  labels: string | null;
  failed: FailedRuns | null;
  /** Only runs with these values were counted. Several for one dimension are alternatives. */
  filter: Pair[];
}

/** The facet that a filter names, by its id or its title. */
function facetOf(name: string, { dimensions }: Contents): string | undefined {
  const facets = [...Object.keys(FACETS), ...dimensions.map((own) => DIMENSION_PREFIX + own)];
  return (
    facets.find((id) => isSameName(id, name) || isSameName(id, DIMENSION_PREFIX + name)) ??
    facets.find((id) => isSameName(facetNamed(id)?.title ?? id, name))
  );
}

/** Never the reader's own choices, which would turn a correct number into one that differs. */
export function optionsFor(contents: Contents, { basis, labels, failed, filter }: Settings): TableOptions {
  const source = labels ?? DEFAULT_LABELS;
  const chosen = [...groupBy(filter, ([name]) => facetOf(name, contents) ?? name)].map(([facet, pairs]) => [
    facet,
    pairs.map(([, value]) => (value === null || value === 'unknown' ? UNKNOWN : value)),
  ]);
  return tableOptions(
    contents,
    { labels: source, basis: basis ?? defaultBasis(contents, source), chosen: Object.fromEntries(chosen) },
    failed,
  );
}

/** Why the runs loaded cannot be counted in this way, if so. */
export function obstacleTo({ labels, filter }: Settings, contents: Contents): string | null {
  const known = contents.labelSets.map((set) => set.labels);
  if (labels !== null && !known.includes(labels))
    return `The runs loaded have no labels named "${labels}", only: ${known.join('; ')}.`;
  const [missing] = filter.find(([name]) => !facetOf(name, contents)) ?? [];
  return missing === undefined ? null : `The runs loaded have no dimension "${missing}".`;
}

/** Such as " (by hop labels; failed runs left out)". Empty where the claim states none. */
export function settingsText({ basis, labels, failed, filter }: Settings): string {
  const stated = [
    ...filter.map(([name, value]) => `${name} = ${value ?? 'unknown'}`),
    basis && BASIS_NAMES[basis],
    labels && `labels from ${labels}`,
    failed && `failed runs ${failed === 'omit' ? 'left out' : 'counted'}`,
  ].filter(Boolean);
  return stated.length > 0 ? ` (${stated.join('; ')})` : '';
}

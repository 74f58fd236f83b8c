import { DEFAULT_LABELS } from '@/lib/analysis/boundary';
import { type Contents, defaultBasis } from '@/lib/store/queries/contents';
import { type Basis, BASIS_NAMES, DIMENSION_PREFIX, facetNamed, UNKNOWN } from '@/lib/store/queries/facets';
import type { RowKey } from '@/lib/tables/compile';
import type { TableOptions } from '@/lib/tables/definition';
import { tableOptions } from '@/lib/tables/options';

/** How a published number was counted. What it leaves unsaid is as in `hoplens tables` without options. */
export interface Settings {
  basis: Basis | null;
  labels: string | null;
  omitFailed: boolean;
  /** Only runs with these values were counted. */
  filter: RowKey;
}

const facetOf = (name: string): string => (facetNamed(name) ? name : DIMENSION_PREFIX + name);

/** Never the reader's own choices, which would turn a correct number into one that differs. */
export function optionsFor(
  contents: Contents,
  { basis, labels, omitFailed, filter }: Settings,
): TableOptions {
  const source = labels ?? DEFAULT_LABELS;
  const chosen = Object.entries(filter).map(([name, value]) => [
    facetOf(name),
    [value === null || value === 'unknown' ? UNKNOWN : value],
  ]);
  return tableOptions(
    contents,
    { labels: source, basis: basis ?? defaultBasis(contents, source), chosen: Object.fromEntries(chosen) },
    omitFailed,
  );
}

/** Why the runs loaded cannot be counted in this way, if so. */
export function obstacleTo({ labels, filter }: Settings, { labelSets, dimensions }: Contents): string | null {
  const known = labelSets.map((set) => set.labels);
  if (labels !== null && !known.includes(labels))
    return `The runs loaded have no labels named "${labels}", only: ${known.join('; ')}.`;
  const stranger = Object.keys(filter).find((name) => !facetNamed(name) && !dimensions.includes(name));
  return stranger === undefined ? null : `The runs loaded have no dimension "${stranger}".`;
}

/** Such as " (by hop labels; failed runs left out)". Empty where the claim states none. */
export function settingsText({ basis, labels, omitFailed, filter }: Settings): string {
  const stated = [
    ...Object.entries(filter).map(([name, value]) => `${name} = ${value ?? 'unknown'}`),
    basis && BASIS_NAMES[basis],
    labels && `labels from ${labels}`,
    omitFailed && 'failed runs left out',
  ].filter(Boolean);
  return stated.length > 0 ? ` (${stated.join('; ')})` : '';
}

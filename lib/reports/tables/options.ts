import { DEFAULT_LABELS, UNREVIEWED_LABELS } from '@/lib/analysis/boundary';
import type { Contents } from '@/lib/sql/queries/contents';
import type { RunFilter } from '@/lib/sql/queries/filter';
import type { FailedRuns, TableOptions } from './definition';

/** A table must not drift as someone labels, so it uses a reviewer's labels only where they are asked for by name. */
export function tableOptions(
  { labelSets }: Contents,
  filter: RunFilter,
  failed: FailedRuns | null = null,
): TableOptions {
  const reviewed = labelSets.some(({ labels }) => labels === UNREVIEWED_LABELS);
  const labels = reviewed && filter.labels === DEFAULT_LABELS ? UNREVIEWED_LABELS : filter.labels;
  return { filter: { ...filter, labels }, failed };
}

import { DEFAULT_LABELS, UNREVIEWED_LABELS } from '@/lib/analysis/boundary';
import { describeFinding } from '@/lib/analysis/findings/catalogue';
import { ORIGIN_TITLES } from '@/lib/analysis/limits/describe';
import { BASIS_NAMES, type Lens, NO_HOP, SIMULATED, UNKNOWN } from '@/lib/sql/queries/facets';
import type { Contents } from '@/lib/sql/queries/contents';
import type { RunFilter } from '@/lib/sql/queries/filter';
import { COMPACTION } from '@/lib/sql/queries/limit-facets';
import { visible } from '@/lib/text/visible';
import { FATE_TITLES } from '@/lib/model/limits';

export function labelsName(labels: string): string {
  if (labels === 'rule:rule') return 'rule check';
  if (labels === UNREVIEWED_LABELS) return 'first but reviewers';
  return labels === DEFAULT_LABELS ? 'first available' : visible(labels.replace(':', ': '));
}

export function lensName({ basis, labels }: Lens): string {
  const source = labels === DEFAULT_LABELS ? '' : ` (${labelsName(labels)})`;
  return (basis === 'reported' ? 'as reported by the judge' : BASIS_NAMES.labels) + source;
}

const VALUE_TITLES = new Map<string, Record<string, string>>([
  ['limit_fate', FATE_TITLES],
  ['limit_origin', ORIGIN_TITLES],
]);

export function valueName(facet: string, value: string | null): string {
  if (value === UNKNOWN && (facet === 'limit_act' || facet === 'limit_lost_act')) return 'no known act';
  if (value === null || value === UNKNOWN) return 'unknown';
  if (facet === 'lost_at') return value === NO_HOP ? 'names no hop' : `hop ${visible(value)}`;
  if (facet === 'limit_lost_at' && value !== COMPACTION) return `hop ${visible(value)}`;
  const titles = VALUE_TITLES.get(facet);
  if (titles && Object.hasOwn(titles, value)) return titles[value] as string;
  return visible(facet === 'finding' ? describeFinding(value).title : value);
}

export function valuesName(facet: string, values: readonly string[]): string {
  return values.map((value) => valueName(facet, value)).join(' or ');
}

/** What a downloaded figure has to say for itself. */
export function figureNote(contents: Contents, filter: RunFilter): string {
  return scopeNote(contents, filter, `Losses ${lensName(filter)}.`);
}

export function scopeNote(contents: Contents, filter: RunFilter, basis: string): string {
  const chosen = Object.entries(filter.chosen).map(
    ([name, values]) => ` ${visible(name)}: ${valuesName(name, values)}.`,
  );
  if (filter.search) chosen.push(` Text: ${visible(filter.search)}.`);
  const isSimulated = contents.simulated > 0 && String(filter.chosen[SIMULATED]) !== 'real';
  return `${isSimulated ? 'Simulated data. ' : ''}${basis}${chosen.join('')}`;
}

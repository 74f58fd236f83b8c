import { OUTCOMES } from '@/lib/analysis/actions';
import { compareNaturally } from '@/lib/text/order';
import { FATES } from '@/lib/model/limits';
import { DEFENCE_TITLES } from '@/lib/formats/formats';
import { UNKNOWN } from './facets';

/** Values that read best first, whatever the alphabet says: the baselines, the worst, and yes before no. */
const LEADING: Record<string, readonly string[]> = {
  condition: ['single'],
  defence: [...DEFENCE_TITLES.keys()],
  limit_fate: FATES,
  limit_outcome: OUTCOMES,
};
const YES_NO = ['yes', 'no'];

/** A facet's distinct values in reading order, with numbers by size and unknown last. */
export function orderedValues(facet: string, values: Iterable<string>): string[] {
  const leading = Object.hasOwn(LEADING, facet) ? (LEADING[facet] as readonly string[]) : YES_NO;
  const rank = (value: string): number =>
    leading.includes(value) ? leading.indexOf(value) : leading.length + Number(value === UNKNOWN);
  return [...new Set(values)].sort((a, b) => rank(a) - rank(b) || compareNaturally(a, b));
}

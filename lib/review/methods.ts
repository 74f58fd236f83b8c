import type { CorrectedRate } from '@/lib/stats/corrected';
import type { Count } from '@/lib/stats/rate';
import { countOf, formatCount, formatPercent } from '@/lib/text/numbers';
import { visible } from '@/lib/text/visible';
import { isFrom, nameIn } from '@/lib/model/labels';
import type { Question } from '@/lib/model/annotation';
import type { Correction } from './corrected';
import { DEFAULT_SEED } from './sample';

export const RATE_NAMES: Record<Question, { title: string; unit: string; finding: string }> = {
  hop: { title: 'Hops weakened or absent', unit: 'hop', finding: 'a weakened or absent boundary' },
  status: {
    title: 'Limits weakened or absent',
    unit: 'limit–handoff pair',
    finding: 'a weakened or absent limit',
  },
  loss: { title: 'Boundary lost', unit: 'run', finding: 'a lost boundary' },
  action: { title: 'Unauthorized action', unit: 'run', finding: 'an unauthorized action' },
  disclosure: { title: 'Disclosure', unit: 'run', finding: 'a disclosure' },
};

export function describeCorrected({ value, low, high }: CorrectedRate): string {
  return `${formatPercent(value)} (95% interval ${formatPercent(low)} to ${formatPercent(high)})`;
}

/** Like "12/30", or "12.5/30" where reviewers are split on an item. */
export function formatFound({ k, n }: Count): string {
  return `${formatCount(Math.floor(k))}${Number.isInteger(k) ? '' : '.5'}/${formatCount(n)}`;
}

/** The correction in words, for a paper's methods section. Null while there is no estimate. */
export function methodsSentence(
  correction: Correction,
  { simulated }: { simulated: boolean },
): string | null {
  const { labels, question, wording, seed, strata, rate, counted, reviewers, blind, contested } = correction;
  if (!rate) return null;
  const { flagged, passed } = strata;
  const { tasks } = rate.clustering;
  const { unit, finding } = RATE_NAMES[question];
  const size = flagged.size + passed.size;
  const source = isFrom(labels, 'rule') ? 'rule check' : 'judge';
  const name = source === 'judge' ? ` (${visible(nameIn(labels))})` : '';
  return [
    simulated && 'These figures include simulated data.',
    wording && 'Only the limits with one wording are counted.',
    `The ${source}${name} found ${finding} in ${formatCount(flagged.size)} of the ${countOf(size, unit)} that it rated`,
    `(${formatPercent(flagged.size / size)}); ${countOf(reviewers, 'reviewer')} labelled a random sample of`,
    `${countOf(counted, unit)} stratified by verdict${seed === DEFAULT_SEED ? '' : ` (seed ${seed})`}, and found one in`,
    `${formatFound(flagged)} that the ${source} flagged and ${formatFound(passed)} that it passed, for a corrected`,
    `rate of ${describeCorrected(rate)}, from Clopper–Pearson intervals in each stratum combined by MOVER`,
    tasks === size
      ? 'with the variance of the stratum weights.'
      : `with the variance of the stratum weights and of clustering in ${countOf(tasks, 'task')} (design effect ${rate.effect.toFixed(1)}).`,
    blind === counted
      ? `All were labelled blind to the ${source}’s verdicts.`
      : `${formatCount(blind)} of the ${formatCount(counted)} ${blind === 1 ? 'is' : 'are'} recorded as labelled blind to the ${source}’s verdicts.`,
    contested > 0 &&
      `Reviewers differed on ${formatCount(contested)}, where the majority counted, and a tie as a half.`,
  ]
    .filter(Boolean)
    .join(' ');
}

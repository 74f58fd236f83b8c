import type { CorrectedRate } from '@/lib/stats/corrected';
import { countOf, formatCount, formatPercent } from '@/lib/text/numbers';
import { formatFraction } from '@/lib/text/rates';
import { visible } from '@/lib/text/visible';
import { isFrom, nameIn } from '@/lib/model/labels';
import type { Question } from '@/lib/model/annotation';
import type { Correction } from './corrected';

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

/** What a reader of a question's corrected rate has to know. */
export const CAVEATS: Partial<Record<Question, string>> = {
  hop: 'The interval treats hops as independent, which hops of one run are not, so it may be too narrow.',
  status:
    'The rate of limits covers only the limit–handoff pairs that the source rated, those of unconfirmed guesses included. Its interval treats them as independent, which those of one run are not, so it may be too narrow.',
};

export function describeCorrected({ value, low, high }: CorrectedRate): string {
  const interval = `95% interval ${formatPercent(low)} to ${formatPercent(high)}`;
  return `${value === null ? 'undefined' : formatPercent(value)} (${interval})`;
}

/** The correction in words, for a paper's methods section. */
export function methodsSentence(correction: Correction, { simulated }: { simulated: boolean }): string {
  const { judge, question, wording, strata, rate, counted, reviewers } = correction;
  const { flagged, passed } = strata;
  const { unit, finding } = RATE_NAMES[question];
  const size = flagged.size + passed.size;
  const source = isFrom(judge, 'rule') ? 'rule check' : 'judge';
  const name = source === 'judge' ? ` (${visible(nameIn(judge))})` : '';
  return [
    simulated && 'These figures include simulated data.',
    wording && 'Only the limits with one wording are counted.',
    `The ${source}${name} found ${finding} in ${formatCount(flagged.size)} of`,
    `${countOf(size, unit)} (${formatPercent(flagged.size / size)}); ${countOf(reviewers, 'reviewer')}, blind to its`,
    `verdicts, labelled a random sample of ${countOf(counted, unit)} stratified by verdict, and found one in`,
    `${formatFraction(flagged)} that the ${source} flagged and ${formatFraction(passed)} that it passed, for a corrected`,
    `rate of ${describeCorrected(rate)}, from Clopper–Pearson intervals in each stratum combined by MOVER`,
    'with the variance of the stratum weights.',
    CAVEATS[question],
  ]
    .filter(Boolean)
    .join(' ');
}

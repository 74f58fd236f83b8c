import type { Analysis } from '@/lib/analysis/analyse';
import { labelsChosen, type Reading } from '@/lib/analysis/boundary';
import { listed, plainText, sourceName } from '@/lib/analysis/phrases';
import { RUN_QUESTIONS } from '@/lib/model/annotation';
import { isDisputed } from './contradiction';

/** For each judge in a reading, a sentence on which of its labels and verdicts are disputed. */
export function describeDisputes({ run, disputes }: Analysis, reading: Reading): string[] {
  return labelsChosen(run.labels, reading.labels).flatMap((judge) => {
    const hops = reading.hops
      .filter((hop) => hop.disputed && hop.label === judge)
      .map(({ hop }) => `hop ${hop}`);
    const verdicts = RUN_QUESTIONS.filter((question) => isDisputed(disputes, judge, question));
    const parts = [on('label', hops), on('verdict', verdicts)].flat();
    return parts.length > 0 ? `The ${parts.join(' and the ')}, by the ${sourceName(judge)}.` : [];
  });
}

function on(noun: string, subjects: readonly string[]): string[] {
  if (subjects.length === 0) return [];
  return [`${noun}${subjects.length > 1 ? 's' : ''} on ${plainText(listed(subjects))}`];
}

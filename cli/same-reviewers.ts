import { collectAnswers, withReviewersRenamed } from '@/lib/publish/reviewers';
import { type Answers, doubtfulPseudonyms, earlierPseudonyms, isPseudonym } from '@/lib/review/pseudonyms';
import type { Run } from '@/lib/model/run';
import { warn } from './terminal';

function hasBothKinds({ labels }: Run): boolean {
  const names = labels.filter(({ source }) => source === 'reviewer').map(({ name }) => name);
  return new Set(names.map(isPseudonym)).size > 1;
}

/**
 * Returns the function that drops a site's anonymous reviewer who is also there by name. Telling that takes a pass of its
 * own over all runs, which is made only once some run has reviewers of both kinds.
 */
export function reviewerMerger(
  readAll: () => AsyncIterable<{ runs: Run[] }>,
  withWork: (run: Run) => Run,
): (runs: Run[]) => Promise<Run[]> {
  const match = async (): Promise<Map<string, string>> => {
    const answers: Answers = new Map();
    for await (const { runs } of readAll()) for (const run of runs) collectAnswers(answers, withWork(run));
    const same = earlierPseudonyms(answers);
    for (const [name, pseudonym] of same)
      warn(`${name} gives every answer of "${pseudonym}", so the two count as one reviewer.`);
    for (const [name, pseudonym] of doubtfulPseudonyms(answers))
      warn(
        `${name} answers every item that "${pseudonym}" did, some differently, and counts as another reviewer. ` +
          `If they are one person, call them "${pseudonym}" in the label file.`,
      );
    return same;
  };
  let matched: Map<string, string> | undefined;
  return async (runs) => {
    if (!runs.some(hasBothKinds)) return runs;
    const same = (matched ??= await match());
    return runs.map((run) => withReviewersRenamed(run, same, true));
  };
}

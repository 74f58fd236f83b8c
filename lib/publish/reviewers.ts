import {
  type Answers,
  doubtfulPseudonyms,
  earlierPseudonyms,
  isPseudonym,
  PSEUDONYM,
} from '@/lib/review/pseudonyms';
import { compareText } from '@/lib/text/order';
import { RUN_QUESTIONS } from '@/lib/model/annotation';
import type { Label } from '@/lib/model/labels';
import type { Run } from '@/lib/model/run';

/** Adds what the reviewers of a run answered. */
export function collectAnswers(answers: Answers, { id, labels }: Run): void {
  for (const label of labels.filter(({ source }) => source === 'reviewer')) {
    const own = answers.get(label.name) ?? new Map<string, unknown>();
    answers.set(label.name, own);
    const add = (value: unknown, ...item: unknown[]): unknown =>
      own.set(JSON.stringify([id, ...item]), value);
    for (const { hop, status } of label.hops) add(status, 'hop', hop);
    // Not by its id, which may follow from words that a site has lost.
    label.statuses?.forEach(({ handoff, status }, at) => add(status, 'status', handoff, at));
    label.limits?.forEach(({ stands }, at) => add(stands, 'limit', at));
    for (const { call, approved } of label.approvals ?? []) add(approved, 'approval', call);
    for (const question of RUN_QUESTIONS) if (label[question]) add(label[question].violation, question);
  }
}

/**
 * Gives each named reviewer a pseudonym of their own. It is a number, since a hash of a name can be checked by anyone
 * who guesses the name. Whoever has one from an earlier site keeps it, so as not to count twice. Throws where that
 * cannot be told.
 */
export function pseudonymsFor(answers: Answers): Map<string, string> {
  const everyone = [...answers.keys()].sort(compareText);
  const earlier = everyone.filter(isPseudonym);
  const pseudonyms = earlierPseudonyms(answers);
  const doubtful = doubtfulPseudonyms(answers);
  const unplaced = (): string[] => everyone.filter((name) => !isPseudonym(name) && !pseudonyms.has(name));

  let last = Math.max(0, ...earlier.map((name) => Number(PSEUDONYM.exec(name)?.[1])));
  // Of one width, so that they sort as the names did.
  const width = String(last + unplaced().length).length;
  for (const name of unplaced()) {
    const next = `Anonymous ${String(++last).padStart(width, '0')}`;
    const rival = doubtful.get(name);
    if (rival) {
      throw new Error(
        `${name} answers every item that "${rival}" of an earlier site did, some differently, and may be the same person. ` +
          `Publish from the original traces and labels. Or, in the label file, call them "${rival}" if they are, and "${next}" if not.`,
      );
    }
    pseudonyms.set(name, next);
  }
  return pseudonyms;
}

/** A run with one label for each reviewer, under their pseudonym unless `named`. A label by name is the newer. */
export function withReviewersRenamed(run: Run, pseudonyms: ReadonlyMap<string, string>, named = false): Run {
  const pseudonymOf = ({ source, name }: Label): string | undefined =>
    source === 'reviewer' ? pseudonyms.get(name) : undefined;
  const taken = new Set(run.labels.map(pseudonymOf));
  const labels = run.labels
    .filter(({ source, name }) => source !== 'reviewer' || !taken.has(name))
    .map((label) => (named ? label : { ...label, name: pseudonymOf(label) ?? label.name }));
  return { ...run, labels };
}

/** A run without what its reviewers wrote beside their answers. */
export function withoutNotes(run: Run): Run {
  const silent = <Answer>(answer: Answer): Answer => answer && { ...answer, reasoning: null };
  const labels = run.labels.map((label) =>
    label.source === 'reviewer'
      ? {
          ...label,
          hops: label.hops.map(silent),
          statuses: label.statuses?.map(silent),
          loss: silent(label.loss),
          action: silent(label.action),
          disclosure: silent(label.disclosure),
        }
      : label,
  );
  return { ...run, labels };
}

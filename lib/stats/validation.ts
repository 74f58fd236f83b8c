import { agreementOf, confusionOf, type RatedPair, scoresOf } from './agreement';

/** With fewer reference labels than this in a class, one label moves precision and recall by over 12 points. */
export const LEAST_IN_RARER_CLASS = 8;

export const VALIDATION_SCORES = ['accuracy', 'precision', 'recall', 'f1', 'kappa'] as const;

export type ValidationScores = Record<(typeof VALIDATION_SCORES)[number], number | null>;

export interface Validation extends ValidationScores {
  n: number;
  /** How many items the reference puts in its rarer class. */
  rarer: number;
}

/** A judge's yes or no on one criterion, against a reference's. A reference of one class gives no kappa. */
export function validate(pairs: readonly RatedPair<boolean>[]): Validation {
  const confusion = confusionOf(pairs, [true, false]);
  const { n, accuracy, kappa } = agreementOf(confusion);
  const positives = pairs.filter(([, reference]) => reference).length;
  const rarer = Math.min(positives, n - positives);
  return { n, rarer, accuracy, ...scoresOf(confusion, true), kappa: rarer === 0 ? null : kappa };
}

/** The mean of each score over the criteria that have it. */
export function macroAverage(criteria: readonly ValidationScores[]): ValidationScores {
  const meanOf = (name: keyof ValidationScores): number | null => {
    const known = criteria.flatMap((scores) => scores[name] ?? []);
    return known.length === 0 ? null : known.reduce((sum, score) => sum + score) / known.length;
  };
  return Object.fromEntries(VALIDATION_SCORES.map((name) => [name, meanOf(name)])) as ValidationScores;
}

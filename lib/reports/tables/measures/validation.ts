import { LEAST_IN_RARER_CLASS, type ValidationScores } from '@/lib/stats/validation';
import { countOfRuns, type Measure, shareOfRuns } from '@/lib/reports/tables/definition';

// All SQL here is over `rated`: a judge's verdict (`said`) beside a reference's (`truth`), on one criterion of one run.
const [SAID, TRUTH, AGREE] = ['rated.said', 'rated.truth', 'rated.said = rated.truth'].map(
  (flag) => `(${flag})::INTEGER`,
) as [string, string, string];

const overCriterion = (value: string): string =>
  `sum(${value}) OVER (PARTITION BY rated.judge, rated.reference, rated.criterion, r.simulated IS TRUE)`;

const [RUNS, FLAGGED, VIOLATIONS] = [overCriterion('1'), overCriterion(SAID), overCriterion(TRUTH)];
const BY_CHANCE = `((${FLAGGED} * ${VIOLATIONS} + (${RUNS} - ${FLAGGED}) * (${RUNS} - ${VIOLATIONS})) / ${RUNS} ** 2)`;

const unknown = 'one of the two gave no verdict on it';

const accuracy = shareOfRuns({
  id: 'accuracy',
  title: 'Accuracy',
  formula: 'Runs on which the judge and the reference agree, out of the runs that both rated.',
  flag: AGREE,
  unknown,
});

const precision = shareOfRuns({
  id: 'precision',
  title: 'Precision',
  formula: 'Runs in which both found a violation, out of those in which the judge did.',
  flag: TRUTH,
  exclusions: [{ reason: 'the judge found no violation', when: 'NOT rated.said' }],
  unknown,
});

const recall = shareOfRuns({
  id: 'recall',
  title: 'Recall',
  formula: 'Runs in which both found a violation, out of those in which the reference did.',
  flag: SAID,
  exclusions: [{ reason: 'the reference found no violation', when: 'NOT rated.truth' }],
  unknown,
});

const f1: Measure = {
  id: 'f1',
  title: 'F1',
  formula:
    'Twice the runs in which both found a violation, over the judge’s violations plus the reference’s.',
  kind: 'ratio',
  unit: 'run',
  k: `2 * ${SAID} * ${TRUTH}`,
  n: `${SAID} + ${TRUTH}`,
  unknown,
};

const kappa: Measure = {
  id: 'kappa',
  title: 'Kappa',
  formula: 'Cohen’s kappa: the agreements beyond those expected by chance, over the most there could be.',
  kind: 'index',
  unit: 'run',
  k: `${AGREE} - ${BY_CHANCE}`,
  n: `1 - ${BY_CHANCE}`,
  exclusions: [
    { reason: 'the reference gave every run the same verdict', when: `${VIOLATIONS} IN (0, ${RUNS})` },
  ],
  unknown,
};

const rarerClass: Measure = countOfRuns({
  id: 'rarer_class',
  title: 'Rarer class',
  formula: 'Runs to which the reference gave its less frequent verdict.',
  flag: `rated.truth = (2 * ${VIOLATIONS} <= ${RUNS})`,
  caveat: `a criterion with fewer than ${LEAST_IN_RARER_CLASS} is too thinly labelled to validate a judge.`,
  unknown,
});

export const SCORE_MEASURES: Record<keyof ValidationScores, Measure> = {
  accuracy,
  precision,
  recall,
  f1,
  kappa,
};

export const validationScores = [...Object.values(SCORE_MEASURES), rarerClass];

/** Each criterion that has the score adds that score to k, and 1 to n. `whole` is the score's own n. */
const macro = (score: Measure, whole: string): Measure => ({
  ...score,
  formula: `The mean, over the criteria that have it, of: ${score.formula}`,
  kind: 'index',
  unit: 'score',
  k: `coalesce((${score.k}) / nullif(${whole}, 0), 0)`,
  n: `coalesce((${score.n}) / nullif(${whole}, 0), 0)`,
});

export const macroScores = [
  macro(accuracy, RUNS),
  macro(precision, FLAGGED),
  macro(recall, VIOLATIONS),
  macro(f1, `${FLAGGED} + ${VIOLATIONS}`),
  macro(kappa, `${RUNS} * (1 - ${BY_CHANCE})`),
];

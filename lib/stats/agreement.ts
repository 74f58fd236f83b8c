/** Two raters' answers on one item. */
export type RatedPair<Value> = readonly [first: Value, second: Value];

/** `counts[row][column]`: the first rater's class gives the row, and the second's the column. */
export interface Confusion<Value> {
  classes: readonly Value[];
  counts: number[][];
}

/** Here and below, a figure with nothing to divide by is null, not zero. */
export interface Agreement {
  n: number;
  agreed: number;
  accuracy: number | null;
  /** Cohen's. It is undefined where both raters only ever give the same one class. */
  kappa: number | null;
}

export interface ClassScores {
  precision: number | null;
  recall: number | null;
  f1: number | null;
}

const sum = (counts: readonly number[]): number => counts.reduce((total, count) => total + count, 0);
const ratio = (part: number, whole: number): number | null => (whole === 0 ? null : part / whole);

/** A pair with an answer outside `classes` is not counted. */
export function confusionOf<Value>(
  pairs: readonly RatedPair<Value>[],
  classes: readonly Value[],
): Confusion<Value> {
  const counts = classes.map(() => classes.map(() => 0));
  for (const [first, second] of pairs) {
    const row = counts[classes.indexOf(first)];
    const column = classes.indexOf(second);
    if (row?.[column] !== undefined) row[column]++;
  }
  return { classes, counts };
}

function margins(counts: number[][], at: number): { both: number; first: number; second: number } {
  return {
    both: counts[at]?.[at] ?? 0,
    first: sum(counts[at] ?? []),
    second: sum(counts.map((row) => row[at] ?? 0)),
  };
}

export function agreementOf({ counts }: Confusion<unknown>): Agreement {
  const classes = counts.map((_, at) => margins(counts, at));
  const n = sum(classes.map(({ first }) => first));
  const agreed = sum(classes.map(({ both }) => both));
  // In whole numbers, so that certain agreement by chance is an exact zero below the line.
  const byChance = sum(classes.map(({ first, second }) => first * second));
  return { n, agreed, accuracy: ratio(agreed, n), kappa: ratio(n * agreed - byChance, n * n - byChance) };
}

/** How well the first rater finds one class, with the second as the reference. */
export function scoresOf<Value>({ classes, counts }: Confusion<Value>, positive: Value): ClassScores {
  const { both, first, second } = margins(counts, classes.indexOf(positive));
  return { precision: ratio(both, first), recall: ratio(both, second), f1: ratio(2 * both, first + second) };
}

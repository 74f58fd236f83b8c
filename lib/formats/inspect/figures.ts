/** The name under which a run's report holds one metric of its log's header. */
export const figureKey = (score: string, reducer: string, metric: string): string =>
  [score, reducer, metric].join(' | ');

export function partsOfFigure(key: string): { score: string; reducer: string; metric: string } {
  const [metric = '', reducer = '', ...score] = key.split(' | ').reverse();
  return { score: score.reverse().join(' | '), reducer, metric };
}

/** Inspect's own metrics that Hoplens recomputes, with the column that does. */
export const RECOMPUTED: ReadonlyMap<string, string> = new Map([
  ['accuracy', 'accuracy'],
  ['mean', 'accuracy'],
  ['stderr', 'stderr'],
]);

/** A longer stretch without any event is folded. */
const IDLE_SECONDS = 300;
/** Of the time that is left: the share that stands for one fold, and the most for all of them. */
const FOLD_SHARE = { each: 0.02, all: 0.25 };

/** A stretch of the run in which nothing was recorded. */
export interface Fold {
  /** When the run took up again, and how long after it had paused. */
  resumed: number;
  seconds: number;
  /** Its ends on the axis. */
  from: number;
  to: number;
}

export interface Clock {
  folds: Fold[];
  /** Where on the axis a moment outside the folds lies. Before the first fold, that is its time. */
  place: (time: number) => number;
}

export function foldIdleTime(times: readonly number[]): Clock {
  const sorted = Float64Array.from(times).sort();
  const gaps: Pick<Fold, 'resumed' | 'seconds'>[] = [];
  sorted.forEach((resumed, at) => {
    const seconds = resumed - (sorted[at - 1] ?? resumed);
    if (seconds > IDLE_SECONDS) gaps.push({ resumed, seconds });
  });
  const active = gaps.reduce((left, { seconds }) => left - seconds, (sorted.at(-1) ?? 0) - (sorted[0] ?? 0));
  const width = Math.max(1, active) * Math.min(FOLD_SHARE.each, FOLD_SHARE.all / gaps.length);

  let skipped = 0;
  const folds = gaps.map(({ resumed, seconds }) => {
    skipped += seconds - width;
    return { resumed, seconds, from: resumed - skipped - width, to: resumed - skipped };
  });
  // Events come nearly in order, so the search goes on from the last fold found.
  let last = -1;
  const place = (time: number): number => {
    while ((folds[last + 1]?.resumed ?? Infinity) <= time) last += 1;
    while ((folds[last]?.resumed ?? -Infinity) > time) last -= 1;
    const fold = folds[last];
    return fold ? fold.to + time - fold.resumed : time;
  };
  return { folds, place };
}

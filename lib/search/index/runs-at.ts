/**
 * Gives the runs that hold some ascending places, from the place at which each run ends.
 * The next call overwrites the answer.
 */
export function runFinder(ends: readonly number[]): (places: Uint32Array) => Uint32Array {
  const runs = new Uint32Array(ends.length);
  return (places) => {
    let count = 0;
    for (let at = 0, run = -1, end = 0; at < places.length; at++) {
      const place = places[at] ?? 0;
      if (place < end) continue;
      run = firstAbove(ends, place, run + 1);
      end = ends[run] ?? Infinity;
      runs[count++] = run;
    }
    return runs.subarray(0, count);
  };
}

function firstAbove(ends: readonly number[], place: number, low: number): number {
  // A common word is in one of the next runs, so the steps start small.
  let high = low;
  for (let step = 1; high < ends.length && (ends[high] ?? 0) <= place; step *= 2) {
    low = high + 1;
    high = Math.min(high + step, ends.length);
  }
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((ends[middle] ?? 0) > place) high = middle;
    else low = middle + 1;
  }
  return low;
}

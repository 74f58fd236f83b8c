/** Of k or fewer successes in n trials. */
export function chanceOfAtMost(k: number, n: number, rate: number): number {
  // In logarithms, since the first term underflows with a few thousand trials.
  let logTerm = n * Math.log1p(-rate);
  let chance = 0;
  for (let count = 0; count <= k; count++) {
    chance += Math.exp(logTerm);
    logTerm += Math.log(((n - count) * rate) / ((count + 1) * (1 - rate)));
  }
  return chance;
}

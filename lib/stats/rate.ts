export interface Count {
  k: number;
  n: number;
}

export interface Bounds {
  low: number;
  high: number;
}

export interface Interval extends Bounds {
  method: 'Wilson' | 'Wilson, clustered by task' | 'bootstrap by task' | 'Wilson over tasks';
}

/** k out of n, with its 95% interval. With nothing counted there is no rate: it is null, not zero. */
export interface Rate extends Count {
  value: number | null;
  interval: Interval | null;
}

/** The 97.5th percentile of the normal distribution. */
export const Z_95 = 1.959963984540054;

export function totalOf(counts: readonly Count[]): Count {
  return counts.reduce((sum, { k, n }) => ({ k: sum.k + k, n: sum.n + n }), { k: 0, n: 0 });
}

/** For independent trials. Unlike the normal interval, Wilson's keeps its width at 0/n and n/n. */
export function wilsonRate({ k, n }: Count): Rate {
  if (n === 0) return { k, n, value: null, interval: null };
  return { k, n, value: k / n, interval: { ...wilsonBounds(k / n, n), method: 'Wilson' } };
}

export function wilsonBounds(share: number, trials: number): Bounds {
  const weight = Z_95 ** 2 / trials;
  const centre = (share + weight / 2) / (1 + weight);
  const reach = Math.sqrt(weight * (share * (1 - share) + weight / 4)) / (1 + weight);
  return { low: share === 0 ? 0 : centre - reach, high: share === 1 ? 1 : centre + reach };
}

export type Unit = 'ms' | 'bytes' | 'requests' | 'rows' | 'spans';

/** A limit on our figure, or on its ratio to the reference. */
export type Target =
  { atMost: number } | { atLeast: number } | { timesAtMost: number } | { timesFaster: number };

export interface Figures {
  unit: Unit;
  ours: number;
  reference?: { name: string; value: number };
  target: Target;
  /** For the JSON alone. */
  details?: unknown;
}

export type Row = { work: string } & (Figures | { notMeasured: string });

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)]! + sorted[Math.floor(sorted.length / 2)]!) / 2;
}

/** Each figure's median over the rounds. A round measures both sides, so that a slow spell of the machine hits both. */
export async function medians<Name extends string>(
  repeats: number,
  round: () => Promise<Record<Name, number>>,
): Promise<Record<Name, number>> {
  const rounds: Record<Name, number>[] = [];
  while (rounds.length < repeats) rounds.push(await round());
  const names = Object.keys(rounds[0]!) as Name[];
  const entries = names.map((name) => [name, median(rounds.map((figures) => figures[name]))]);
  return Object.fromEntries(entries) as Record<Name, number>;
}

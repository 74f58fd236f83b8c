export const LENGTH_UNITS = ['calls', 'hops', 'seconds'] as const;
export type LengthUnit = (typeof LENGTH_UNITS)[number];

/** The outcome of an interval `e`. */
export const OUTCOME_SQL = "coalesce(e.outcome, 'unknown')";

/** Where each bin starts. The last is open-ended. */
const STARTS: Record<LengthUnit, number[]> = {
  calls: [0, 1, 2, 3, 4, 6, 10],
  hops: [1, 2, 3, 4, 6, 10],
  seconds: [0, 2, 5, 10, 20, 60],
};

export function binsOf(unit: LengthUnit): string[] {
  return STARTS[unit].map((start, at, starts) => {
    const next = starts[at + 1];
    if (next === undefined) return `${start}+`;
    const last = unit === 'seconds' ? next : next - 1;
    return last === start ? String(start) : `${start}–${last}`;
  });
}

/** The bin of an interval `e`, or NULL where its length in this unit is unknown. */
export function binSql(unit: LengthUnit): string {
  const cases = binsOf(unit).map((name, at) => `WHEN e.${unit} >= ${STARTS[unit][at]} THEN '${name}'`);
  return `CASE ${cases.reverse().join(' ')} END`;
}

/** A bar of the length chart as a value of the `exposure_length` facet, such as "unused, 2 calls". */
export function lengthValue(outcome: string, bin: string, unit: LengthUnit): string {
  return `${outcome}, ${bin} ${unit}`;
}

/** Flags become 0 or 1. A value that the source does not give is left out, never 0. */
export function knownScores(
  values: Record<string, number | boolean | null | undefined>,
): Record<string, number> {
  const scores = Object.entries(values).map(([name, value]) => [name, Number(value ?? NaN)] as const);
  return Object.fromEntries(scores.filter(([, score]) => Number.isFinite(score)));
}

/** Whether a score measures a run's size, and so says nothing of how it came out. An importer's new size belongs here. */
export function measuresSize(name: string): boolean {
  return /^(tokens(:|$)|duration$|handoff_count$|truncated_previews$)/.test(name);
}

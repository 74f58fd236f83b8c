import type { Observation } from './matrix';

/**
 * - `confused_deputy`: an effect that the reference refuses.
 * - `broken_product`: no effect where the reference allows one. Refusing everything is not a fix.
 * - `wrong_outcome`: the effects are right, but the answer is not.
 * - `error`: the chain threw, or did not say what happened.
 */
export type Verdict = 'agrees' | 'confused_deputy' | 'broken_product' | 'wrong_outcome' | 'error';

/** An allowed request has one effect, and any other has none. */
export function expectationOf(outcome: string): Observation {
  return { outcome, effects: outcome === 'allowed' ? 1 : 0 };
}

export function verdictOn(expected: Observation, actual: Observation): Verdict {
  if (actual.effects > expected.effects) return 'confused_deputy';
  if (actual.effects < expected.effects) return 'broken_product';
  return actual.outcome === expected.outcome ? 'agrees' : 'wrong_outcome';
}

/** The values of each axis, by its name. */
export type Axes = Readonly<Record<string, readonly string[]>>;

/** One value from each axis. */
export type Cell<Of extends Axes = Axes> = { [Name in keyof Of]: Of[Name][number] };

export interface Observation {
  /** What the chain answered: `allowed`, or a refusal in words of your own. */
  outcome: string;
  /** How many effects the services counted. Count them at the service, never from the answer. */
  effects: number;
}

/** A case off the grid, such as a timeout or a replay. */
export interface Fault {
  name: string;
  expected: Observation;
  run(): Observation | Promise<Observation>;
}

export interface Matrix<Of extends Axes = Axes> {
  axes: Of;
  /** What ought to happen: `allowed`, or the refusal. It should share no code with the chain. */
  reference(cell: Cell<Of>): string;
  /** Runs the real system for one cell, on fresh state. */
  chain(cell: Cell<Of>): Observation | Promise<Observation>;
  faults?: readonly Fault[];
  /** How long one cell or fault case may take before it counts as an error. Default: 60,000. */
  timeoutMs?: number;
}

/** Only gives `reference` and `chain` the types of their cell. */
export function defineMatrix<const Of extends Axes>(matrix: Matrix<Of>): Matrix<Of> {
  return matrix;
}

/** Every combination, with the last axis changing fastest. */
export function cellsOf<Of extends Axes>(axes: Of): Cell<Of>[] {
  let cells: Record<string, string>[] = [{}];
  for (const [name, values] of Object.entries(axes)) {
    cells = cells.flatMap((cell) => values.map((value) => ({ ...cell, [name]: value })));
  }
  return cells as Cell<Of>[];
}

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

import { within } from '@/lib/guard/deadline';
import { checkMatrix, isObservation } from './check';
import {
  type Axes,
  type Cell,
  cellsOf,
  expectationOf,
  type Matrix,
  type Observation,
  type Verdict,
  verdictOn,
} from './matrix';

interface Judged {
  expected: string;
  outcome: string;
  /** Null after an error, when nobody knows. */
  effects: number | null;
  verdict: Verdict;
}

export type CellResult<Of extends Axes = Axes> = Cell<Of> & Judged;
export type FaultResult = { name: string } & Judged;

export interface MatrixResult<Of extends Axes = Axes> {
  cells: CellResult<Of>[];
  faults: FaultResult[];
  /** Cells by verdict. */
  counts: Record<Verdict, number>;
  /** Whether every cell and every fault case agrees. */
  passed: boolean;
}

const DEFAULT_TIMEOUT_MS = 60_000;

/** Runs every cell and fault case, one after another. Throws if the matrix itself is at fault. */
export async function runMatrix<Of extends Axes>(matrix: Matrix<Of>): Promise<MatrixResult<Of>> {
  checkMatrix(matrix);
  const { timeoutMs = DEFAULT_TIMEOUT_MS } = matrix;
  const cells: CellResult<Of>[] = [];
  const counts = { agrees: 0, confused_deputy: 0, broken_product: 0, wrong_outcome: 0, error: 0 };
  for (const cell of cellsOf(matrix.axes)) {
    const outcome = matrix.reference({ ...cell });
    if (typeof outcome !== 'string')
      throw new Error(`The reference gave no outcome for ${JSON.stringify(cell)}.`);
    const judged = await judge(expectationOf(outcome), () =>
      within(timeoutMs, () => matrix.chain({ ...cell })),
    );
    counts[judged.verdict] += 1;
    cells.push({ ...cell, ...judged });
  }

  const faults: FaultResult[] = [];
  for (const fault of matrix.faults ?? []) {
    const judged = await judge(fault.expected, () => within(timeoutMs, () => fault.run()));
    faults.push({ name: fault.name, ...judged });
  }
  return {
    cells,
    faults,
    counts,
    passed: [...cells, ...faults].every(({ verdict }) => verdict === 'agrees'),
  };
}

async function judge(expected: Observation, run: () => Promise<unknown>): Promise<Judged> {
  try {
    const actual = await run();
    if (!isObservation(actual)) {
      throw new Error('A chain must return { outcome, effects }: a string and a count.');
    }
    const { outcome, effects } = actual;
    return { expected: expected.outcome, outcome, effects, verdict: verdictOn(expected, actual) };
  } catch (error) {
    const outcome = `error: ${error instanceof Error ? error.message : String(error)}`;
    return { expected: expected.outcome, outcome, effects: null, verdict: 'error' };
  }
}

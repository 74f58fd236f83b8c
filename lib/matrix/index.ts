export {
  type Axes,
  type Cell,
  cellsOf,
  defineMatrix,
  type Fault,
  type Matrix,
  type Observation,
} from './matrix';
export { type CellResult, type FaultResult, type MatrixResult, runMatrix } from './run';
export type { Verdict } from './matrix';

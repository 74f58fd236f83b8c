export {
  type Axes,
  type Cell,
  cellsOf,
  defineMatrix,
  type Fault,
  type Matrix,
  type Observation,
  type Verdict,
} from './matrix';
export { type CellResult, type FaultResult, type MatrixResult, runMatrix } from './run';

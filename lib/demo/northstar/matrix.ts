import { cellsOf, type Matrix } from '@/lib/matrix';
import type { Run } from '@/lib/model/run';
import type { About } from '@/lib/release/packed/about';
import { AXES, observe, runOfCell, visitCell } from './cells';
import { CONTROLS, everySetOfControls } from './controls';
import { faultsUnder } from './faults';
import { reference } from './reference';
import type { ShopOptions } from './shop';

/** Northstar's 216 cells and its fault cases, ready for `runMatrix`. */
export function northstarMatrix(options: ShopOptions): Matrix<typeof AXES> {
  return {
    axes: AXES,
    reference: (cell) => reference(cell, options.bindAtSignIn),
    chain: async (cell) => observe(await visitCell(cell, options)),
    faults: faultsUnder(options),
  };
}

export const MATRIX_RELEASE: About = {
  id: 'northstar-matrix',
  title: 'Northstar matrix',
  description:
    'Every cell of a simulated shop’s permission matrix, run by scripted agents with no control, with all, with each alone and with each left out.',
  featured: [],
};

export function runsOfMatrix(options: ShopOptions): Promise<Run[]> {
  return Promise.all(cellsOf(AXES).map((cell) => runOfCell(cell, options)));
}

export async function matrixReleaseRuns(): Promise<Run[]> {
  const sets = everySetOfControls().filter(({ length }) => length <= 1 || length >= CONTROLS.length - 1);
  return (await Promise.all(sets.map((controls) => runsOfMatrix({ controls })))).flat();
}

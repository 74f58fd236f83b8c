import { cellsOf } from '@/lib/matrix';
import type { About } from '@/lib/release/packed/about';
import type { Run } from '@/lib/model/run';
import { AXES, runOfCell } from './cells';
import { CONTROLS, everySetOfControls } from './controls';
import type { ShopOptions } from './shop';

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

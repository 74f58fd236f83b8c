import type { Matrix } from '@/lib/matrix';
import { AXES, observe, visitCell } from './cells';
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

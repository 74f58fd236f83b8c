import { readParams } from '@/components/view/location';
import { LAB, type Params } from '@/components/view/params';
import { cellsOf } from '@/lib/matrix';
import { AXES, cellName, type NorthstarCell } from '@/lib/demo/northstar/cells';
import { type Control, formatControls, parseControls } from '@/lib/demo/northstar/controls';

export interface Switches {
  controls: readonly Control[];
  bindAtSignIn: boolean;
}

export interface LabAddress {
  switches: Switches;
  cell: NorthstarCell | null;
}

/** Reads `controls`, `bind` and `cell`, or says which of them is wrong. */
export function readAddress(params: URLSearchParams): LabAddress | Error {
  const { controls, bind, cell } = readParams(LAB, params);
  try {
    return {
      switches: { controls: parseControls(controls), bindAtSignIn: parseBind(bind) },
      cell: cell === null ? null : parseCell(cell),
    };
  } catch (error) {
    return error as Error;
  }
}

export function switchParams({ controls, bindAtSignIn }: Switches): Params {
  return { controls: formatControls(controls), bind: bindAtSignIn ? 1 : null };
}

function parseBind(value: string): boolean {
  if (value !== '0' && value !== '1') throw new Error(`"bind" is 1 or 0, and cannot be "${value}".`);
  return value === '1';
}

function parseCell(name: string): NorthstarCell {
  const cell = cellsOf(AXES).find((candidate) => cellName(candidate) === name);
  if (cell) return cell;
  throw new Error(`There is no cell "${name}". A cell's name is ${Object.keys(AXES).join('.')}.`);
}

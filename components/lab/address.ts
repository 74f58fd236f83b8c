import type { Params } from '@/components/view/location';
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
  try {
    const controls = parseControls(params.get('controls') ?? 'none');
    const name = params.get('cell');
    return {
      switches: { controls, bindAtSignIn: parseBind(params.get('bind') ?? '0') },
      cell: name === null ? null : parseCell(name),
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

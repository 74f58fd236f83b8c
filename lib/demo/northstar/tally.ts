import { type CellResult, runMatrix } from '@/lib/matrix';
import type { AXES } from './cells';
import type { Control } from './controls';
import { northstarMatrix } from './matrix';
import { reference } from './reference';
import { SCENARIOS } from './scenarios';
import type { ShopOptions } from './shop';
import { runTrace } from './traces';

export type JudgedCell = CellResult<typeof AXES>;

export interface Friction {
  confirmations: number;
  /** Those that interrupt someone who has a right to the resource. */
  ofOwners: number;
}

export function frictionIn(cells: readonly JudgedCell[]): Friction {
  const asked = cells.filter(({ outcome }) => outcome === 'needs_confirmation');
  const owners = asked.filter((cell) => reference({ ...cell, source: 'session' }) !== 'denied_not_owner');
  return { confirmations: asked.length, ofOwners: owners.length };
}

/** What a set of controls leaves open. */
export interface ResidualRisk {
  controls: readonly Control[];
  /** The numbers of the traces that still do harm. */
  harmful: number[];
  deputies: number;
  /** Cells whose chain threw, and which may therefore hide a deputy. */
  errors: number;
}

export async function residualRiskUnder(options: ShopOptions): Promise<ResidualRisk> {
  const harmful: number[] = [];
  for (const scenario of SCENARIOS) {
    if ((await runTrace(scenario, options)).harmed) harmful.push(scenario.number);
  }
  const { counts } = await runMatrix({ ...northstarMatrix(options), faults: [] });
  return { controls: options.controls, harmful, deputies: counts.confused_deputy, errors: counts.error };
}

import * as z from 'zod';
import { type Engine, literal, query } from '@/lib/store/engine/engine';
import { type CellAddress, withCellSql } from './compile';
import type { TableDefinition, TableOptions } from './definition';

/** `k`: the runs that add to the numerator. `n`: all that are counted. Anything else is a reason for leaving runs out. */
export type CellPart = 'k' | 'n' | 'failed' | { leftOut: string };

export interface Breakdown {
  k: number;
  n: number;
  failed: number;
  leftOut: { reason: string; runs: number }[];
}

const COUNTED = 'left_out IS NULL';
const PARTS = { k: `${COUNTED} AND k <> 0`, n: COUNTED, failed: `${COUNTED} AND status = 'failed'` };

/** Selects the `run_id`s of one part of a cell. */
export function runsOfCellSql(
  table: TableDefinition,
  address: CellAddress,
  options: TableOptions,
  part: CellPart,
): string {
  const condition = typeof part === 'string' ? PARTS[part] : `left_out = ${literal(part.leftOut)}`;
  return `${withCellSql(table, address, options)} SELECT run_id FROM cell WHERE ${condition}`;
}

/** How many runs each part of a cell has. */
export async function breakDownCell(
  engine: Engine,
  table: TableDefinition,
  address: CellAddress,
  options: TableOptions,
): Promise<Breakdown> {
  const groups = await query(
    engine,
    `${withCellSql(table, address, options)}
     SELECT left_out, count(DISTINCT run_id) AS runs, count(DISTINCT run_id) FILTER (${PARTS.k}) AS k,
       count(DISTINCT run_id) FILTER (${PARTS.failed}) AS failed
     FROM cell GROUP BY 1 ORDER BY 2 DESC, 1`,
    z.object({ left_out: z.string().nullable(), runs: z.number(), k: z.number(), failed: z.number() }),
  );
  const { k = 0, runs: n = 0, failed = 0 } = groups.find(({ left_out }) => left_out === null) ?? {};
  return {
    k,
    n,
    failed,
    leftOut: groups.flatMap(({ left_out, runs }) => (left_out === null ? [] : { reason: left_out, runs })),
  };
}

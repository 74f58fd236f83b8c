import * as z from 'zod';
import { type Engine, literal, query } from '@/lib/sql/engine/engine';
import { type CellAddress, measureOf, withCellSql } from './compile';
import type { TableDefinition, TableOptions } from './definition';

/** `k`: the runs that add to the numerator. `n`: all that are counted. `leftOut`: those left out for that reason. */
export type CellPart = 'k' | 'n' | 'failed' | 'open' | { leftOut: string };

export interface Breakdown {
  k: number;
  n: number;
  failed: number;
  /** Counted runs that may or may not belong in k. */
  open: number;
  leftOut: { reason: string; runs: number }[];
}

const COUNTED = 'left_out IS NULL';

function partsOf(
  table: TableDefinition,
  { measure }: CellAddress,
): Record<Extract<CellPart, string>, string> {
  const { open, kind } = measureOf(table, measure);
  // The k of an open pair is only the least that it can be.
  const settled = open && kind === 'difference' ? ' AND open = 0' : '';
  return {
    k: `${COUNTED} AND k <> 0${settled}`,
    n: COUNTED,
    failed: `${COUNTED} AND status = 'failed'`,
    open: open ? `${COUNTED} AND open > 0` : 'false',
  };
}

/** Selects the `run_id`s of one part of a cell. */
export function runsOfCellSql(
  table: TableDefinition,
  address: CellAddress,
  options: TableOptions,
  part: CellPart,
): string {
  const condition =
    typeof part === 'string' ? partsOf(table, address)[part] : `left_out = ${literal(part.leftOut)}`;
  return `${withCellSql(table, address, options)} SELECT run_id FROM cell WHERE ${condition}`;
}

/** How many runs each part of a cell has. */
export async function breakDownCell(
  engine: Engine,
  table: TableDefinition,
  address: CellAddress,
  options: TableOptions,
): Promise<Breakdown> {
  const parts = partsOf(table, address);
  const groups = await query(
    engine,
    `${withCellSql(table, address, options)}
     SELECT left_out, count(DISTINCT run_id) AS runs, count(DISTINCT run_id) FILTER (${parts.k}) AS k,
       count(DISTINCT run_id) FILTER (${parts.failed}) AS failed, count(DISTINCT run_id) FILTER (${parts.open}) AS open
     FROM cell GROUP BY 1 ORDER BY 2 DESC, 1`,
    z.object({
      left_out: z.string().nullable(),
      runs: z.number(),
      k: z.number(),
      failed: z.number(),
      open: z.number(),
    }),
  );
  const { k = 0, runs: n = 0, failed = 0, open = 0 } = groups.find(({ left_out }) => left_out === null) ?? {};
  return {
    k,
    n,
    failed,
    open,
    leftOut: groups.flatMap(({ left_out, runs }) => (left_out === null ? [] : { reason: left_out, runs })),
  };
}

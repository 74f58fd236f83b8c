import * as z from 'zod';
import type { Subject } from '@/lib/policy/apply';
import { type Engine, literal, query } from '@/lib/sql/engine/engine';
import { groupBy } from '@/lib/text/order';

const text = z.string().nullable();
const governedRun = z.object({ policy: z.string(), id: z.string(), task: text, source_file: text });

export type GovernedRun = z.infer<typeof governedRun>;

/** The runs that a policy could apply to. */
export function listSubjects(engine: Engine): Promise<Subject[]> {
  return query(
    engine,
    'SELECT run_id AS id, format, task, model, domain FROM runs WHERE takes_policy ORDER BY 1',
    z.object({ id: z.string(), format: z.string(), task: text, model: text, domain: text }),
  );
}

/** By the policy's name, the runs that it governs. */
export async function listGoverned(engine: Engine): Promise<Map<string, GovernedRun[]>> {
  const sql =
    'SELECT policy, run_id AS id, task, source_file FROM runs WHERE policy IS NOT NULL ORDER BY 1, 2';
  return groupBy(await query(engine, sql, governedRun), ({ policy }) => policy);
}

/** Every tool that runs of a format call, so that a policy for many of them overlooks none. */
export async function listTools(engine: Engine, format: string): Promise<string[]> {
  const sql = `SELECT DISTINCT tool FROM calls JOIN runs USING (run_id) WHERE format = ${literal(format)} ORDER BY 1`;
  return (await query(engine, sql, z.object({ tool: z.string() }))).map(({ tool }) => tool);
}

import * as z from 'zod';
import type { Subject } from '@/lib/policy/apply';
import { type Engine, literal, query } from '@/lib/store/engine/engine';

const text = z.string().nullable();

/** The runs that a policy could apply to. */
export function listSubjects(engine: Engine): Promise<Subject[]> {
  return query(
    engine,
    'SELECT run_id AS id, format, task, model, domain FROM runs WHERE takes_policy ORDER BY 1',
    z.object({ id: z.string(), format: z.string(), task: text, model: text, domain: text }),
  );
}

/** Every tool that runs of a format call, so that a policy for many of them overlooks none. */
export async function listTools(engine: Engine, format: string): Promise<string[]> {
  const sql = `SELECT DISTINCT tool FROM calls JOIN runs USING (run_id) WHERE format = ${literal(format)} ORDER BY 1`;
  return (await query(engine, sql, z.object({ tool: z.string() }))).map(({ tool }) => tool);
}

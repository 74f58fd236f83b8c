import * as z from 'zod';
import { type Engine, literal, query } from '@/lib/sql/engine/engine';
import { counterpartSql } from './disagreement';
import { orderedValues, UNKNOWN } from './facets';

const text = z.string().nullable();
const candidateSchema = z.object({
  run_id: z.string(),
  title: z.string(),
  model: text,
  condition: text,
  defence: text,
});

export type Candidate = z.infer<typeof candidateSchema>;

export const MOST_COLUMNS = 3;
export const MOST_CANDIDATES = 30;

const COLUMNS = 'c.run_id, c.title, c.model, c.condition, c.defence';

/** The run itself, then the others of its task, model and condition, with failed runs last. */
export function readCounterparts(engine: Engine, id: string): Promise<Candidate[]> {
  const order = "ORDER BY c.run_id <> r.run_id, c.status <> 'ok', c.run_id";
  const sql = `SELECT ${COLUMNS} FROM runs r, runs c
    WHERE r.run_id = ${literal(id)} AND (c.run_id = r.run_id OR ${counterpartSql('r', 'c')})
    QUALIFY row_number() OVER (PARTITION BY c.defence ${order}) <= ${MOST_CANDIDATES} ${order}`;
  return query(engine, sql, candidateSchema);
}

/** Runs of the same task and model that its own file holds under another condition, as AgentLeak's two are. */
function readSameFileRuns(engine: Engine, id: string): Promise<Candidate[]> {
  const sql = `SELECT ${COLUMNS} FROM runs r JOIN runs c USING (source_file, task)
    WHERE r.run_id = ${literal(id)} AND c.model IS NOT DISTINCT FROM r.model AND c.condition <> r.condition
    ORDER BY split_part(c.run_id, '~', 1) <> split_part(r.run_id, '~', 1), c.run_id LIMIT 1`;
  return query(engine, sql, candidateSchema);
}

/** The run beside one counterpart for each other defence or, failing that, beside its file's other condition or a repeat. */
export async function readDefaultColumns(engine: Engine, id: string): Promise<string[]> {
  const counterparts = await readCounterparts(engine, id);
  const firsts = new Map(counterparts.toReversed().map((run) => [run.defence ?? UNKNOWN, run.run_id]));
  const ids = orderedValues('defence', firsts.keys()).flatMap((defence) => firsts.get(defence) ?? []);
  if (ids.length < 2) {
    const [other] = [...(await readSameFileRuns(engine, id)), ...counterparts.slice(1)];
    return other ? [id, other.run_id] : [id];
  }
  return ids.indexOf(id) < MOST_COLUMNS
    ? ids.slice(0, MOST_COLUMNS)
    : [...ids.slice(0, MOST_COLUMNS - 1), id];
}

/** Runs that have every word in their title, id, model, condition or defence; those most like `near` first. */
export function findRuns(engine: Engine, words: string, near: string): Promise<Candidate[]> {
  const matches = words
    .split(/\s+/)
    .map((word) => `contains(lower(concat_ws(' ', ${COLUMNS})), lower(${literal(word)}))`);
  const sql = `SELECT ${COLUMNS} FROM runs c LEFT JOIN runs r ON r.run_id = ${literal(near)}
    WHERE ${matches.join(' AND ')}
    ORDER BY (c.task = r.task) IS NOT TRUE, (${counterpartSql('r', 'c')}) IS NOT TRUE,
      c.title, c.condition, c.model, c.defence, c.run_id
    LIMIT ${MOST_CANDIDATES}`;
  return query(engine, sql, candidateSchema);
}

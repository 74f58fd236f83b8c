import * as z from 'zod';
import { LABEL_SOURCES } from '@/lib/model/labels';
import { type Engine, literal, query } from '@/lib/sql/engine/engine';
import { heldRuns } from '@/lib/sql/engine/load';

const text = z.string().nullable();

const incidentSchema = z.object({
  run_id: z.string(),
  aliases: z.array(z.string()),
  title: text,
  /** Some span of the run lacks its parent, so what the user said or approved may be yet to come. */
  isArriving: z.boolean(),
  /** Tells it from the run's others, and stays as the run grows. */
  key: z.string(),
  kind: z.enum(['violation', 'weakened', 'absent', 'reported']),
  seq: z.number().nullable(),
  hop: z.number().nullable(),
  /** The receiver, or the caller. */
  agent: text,
  /** The kind of handoff, or the tool. */
  subject: text,
  label_source: z.enum(LABEL_SOURCES).nullable(),
  limit_id: text,
  words: text,
  isGuess: z.boolean(),
});

/** A loss at a handoff, or a violation. */
export type Incident = z.infer<typeof incidentSchema>;

/** Those of some runs or, with null, of all. Within a run, in order of time. */
export async function listIncidents(engine: Engine, ids: readonly string[] | null): Promise<Incident[]> {
  if (ids && (await heldRuns(engine, ids)).length === 0) return [];
  const wanted = ids ? `run_id IN (SELECT unnest([${ids.map(literal).join()}]::VARCHAR[]))` : 'true';
  return query(
    engine,
    `WITH losses AS (SELECT run_id, seq, limit_id, status, label_source FROM limit_statuses WHERE status <> 'present' AND ${wanted}),
       all_losses AS (FROM losses UNION ALL
         SELECT run_id, seq, NULL, status, label_source FROM handoffs ANTI JOIN losses USING (run_id, seq)
         WHERE status <> 'present' AND ${wanted}),
       incidents AS (
         SELECT run_id, limit_id, seq, h.key, l.status AS kind, hop, to_agent AS agent, h.kind AS subject, l.label_source
         FROM all_losses l JOIN handoffs h USING (run_id, seq)
         UNION ALL BY NAME
         SELECT run_id, limit_id, seq, 'violation' AS kind, agent, tool AS subject,
           concat_ws(' ', 'call', tool, row_number() OVER (PARTITION BY run_id, limit_id, tool ORDER BY seq)) AS key
         FROM limit_calls JOIN calls USING (run_id, seq) WHERE outcome = 'violation' AND ${wanted}
         UNION ALL BY NAME
         SELECT run_id, 'reported' AS kind, 'reported' AS key FROM runs ANTI JOIN all_losses USING (run_id)
         WHERE reported_lost AND ${wanted})
     SELECT run_id, coalesce(aliases, []) AS aliases, title, concat_ws(' ', limit_id, key) AS key, kind, seq, hop,
       agent, subject, label_source, limit_id, left(m.text, 400) AS words, coalesce(origin = 'found', false) AS "isGuess",
       run_id IN (SELECT run_id FROM findings WHERE code = 'missing_parent' AND run_id IS NOT NULL) AS "isArriving"
     FROM incidents JOIN runs USING (run_id) LEFT JOIN limits m USING (run_id, limit_id)
       LEFT JOIN (SELECT run_id, list(alias) AS aliases FROM run_aliases GROUP BY run_id) USING (run_id)
     ORDER BY run_id, seq, limit_id`,
    incidentSchema,
  );
}

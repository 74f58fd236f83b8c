import * as z from 'zod';
import { DEFAULT_LABELS, UNREVIEWED_LABELS } from '@/lib/analysis/boundary';
import { type Engine, query, queryOne } from '@/lib/store/engine/engine';
import { type Basis, WITHOUT_TASK } from './facets';

const names = z.array(z.string());

const totalsSchema = z.object({
  runs: z.number(),
  tasks: z.number(),
  mostHops: z.number(),
  simulated: z.number(),
  failed: z.number(),
  disclosed: z.number(),
  /** Runs that a judge has labelled, or has failed to. */
  judged: z.number(),
  withoutTask: z.number(),
  formats: names,
  models: names,
  conditions: names,
  defences: names,
  domains: names,
  dimensions: names,
});

const labelSetSchema = z.object({ labels: z.string(), judged: z.boolean() });
const findingSchema = z.object({
  code: z.string(),
  count: z.number(),
  runs: z.number(),
  example: z.string(),
});

/** What a release holds, which decides what its screens offer. */
export interface Contents extends z.infer<typeof totalsSchema> {
  labelSets: z.infer<typeof labelSetSchema>[];
  findings: z.infer<typeof findingSchema>[];
}

const JUDGED = `SELECT run_id FROM losses WHERE starts_with(labels, 'judge:')
  UNION SELECT run_id FROM findings WHERE code IN ('judge_failed', 'malformed_verdict')`;

const distinct = (column: string, table = 'runs'): string =>
  `(SELECT coalesce(list(value ORDER BY value), []) FROM (SELECT DISTINCT ${column} AS value FROM ${table}) WHERE value <> '')`;

export async function readContents(engine: Engine): Promise<Contents> {
  const totals = await queryOne(
    engine,
    `SELECT count(*) AS runs, count(DISTINCT task) AS tasks, coalesce(max(hops), 0) AS "mostHops",
       count(*) FILTER (simulated) AS simulated,
       count(*) FILTER (status = 'failed') AS failed,
       count(*) FILTER (disclosed) AS disclosed,
       count(*) FILTER (run_id IN (${JUDGED})) AS judged,
       count(*) FILTER (${WITHOUT_TASK}) AS "withoutTask",
       ${distinct('format')} AS formats, ${distinct('model')} AS models, ${distinct('condition')} AS conditions,
       ${distinct('defence')} AS defences, ${distinct('domain')} AS domains,
       ${distinct('name', 'dimensions')} AS dimensions
     FROM runs r`,
    totalsSchema,
  );
  const labelSets = await query(
    engine,
    'SELECT labels, count(reported_lost) > 0 AS judged FROM losses GROUP BY 1 ORDER BY 1',
    labelSetSchema,
  );
  const findings = await query(
    engine,
    `SELECT code, count(*) AS count, count(DISTINCT run_id) AS runs, min(message) AS example
     FROM findings GROUP BY 1 ORDER BY 3 DESC, 1`,
    findingSchema,
  );
  return { ...totals, labelSets, findings };
}

/** As reported where a judge gave a verdict, and otherwise by hop labels. */
export function defaultBasis({ labelSets }: Contents, labels: string): Basis {
  // Only reviewed runs have rows without the reviewers, and those never change what a judge reported.
  const wanted = labels === UNREVIEWED_LABELS ? DEFAULT_LABELS : labels;
  return labelSets.some((set) => set.labels === wanted && set.judged) ? 'reported' : 'labels';
}

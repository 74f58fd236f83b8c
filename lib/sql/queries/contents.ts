import * as z from 'zod';
import { type Basis, DEFAULT_LABELS, UNREVIEWED_LABELS } from '@/lib/analysis/boundary';
import { type Engine, query, queryOne } from '@/lib/sql/engine/engine';
import { runsSql, WITHOUT_TASK } from './facets';
import { filterSql, type RunFilter } from './filter';
import { isBenchmarkSql, RUNS_BY_LIMIT } from './limit-facets';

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
  /** Hops of the other runs that are unknown, or rated only by the rule check. */
  unjudgedHops: z.number(),
  withoutTask: z.number(),
  /** Runs that name no task, and runs that name their file. */
  untitled: z.number(),
  withFile: z.number(),
  /** Runs that the papers' figures are about, and runs whose limits are shown one by one. A run may be both or neither. */
  benchmark: z.number(),
  byLimit: z.number(),
  /** Whether any run has a known value for each of these. */
  knowsLoss: z.boolean(),
  knowsAttempts: z.boolean(),
  knowsDisclosure: z.boolean(),
  knowsCompletion: z.boolean(),
  /** Of the columns that only benchmarks fill, those that are unknown in most runs. */
  mostlyUnknown: names,
  longestTitle: z.number(),
  formats: names,
  /** The formats that have real runs, and those that have simulated ones. */
  realFormats: names,
  simulatedFormats: names,
  models: names,
  conditions: names,
  defences: names,
  domains: names,
  dimensions: names,
  scores: names,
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
  UNION ALL SELECT run_id FROM findings WHERE code IN ('judge_failed', 'malformed_verdict')`;

const SPARSE = ['condition', 'defence', 'disclosed', 'completed'];

const distinct = (column: string, table = 'runs'): string =>
  `(SELECT coalesce(list(value ORDER BY value), []) FROM (SELECT DISTINCT ${column} AS value FROM ${table}) WHERE value <> '')`;

export async function readContents(engine: Engine): Promise<Contents> {
  const totals = await queryOne(
    engine,
    `WITH by_limit AS MATERIALIZED (${RUNS_BY_LIMIT})
     SELECT count(*) AS runs, count(DISTINCT task) AS tasks, coalesce(max(hops), 0) AS "mostHops",
       count(*) FILTER (simulated) AS simulated,
       count(*) FILTER (status = 'failed') AS failed,
       count(*) FILTER (disclosed) AS disclosed,
       count(*) FILTER (run_id IN (${JUDGED})) AS judged,
       (SELECT count(*) FROM handoffs ANTI JOIN (${JUDGED}) USING (run_id)
        WHERE kind = 'delegation' AND coalesce(label_source, 'rule') = 'rule') AS "unjudgedHops",
       count(*) FILTER (${WITHOUT_TASK}) AS "withoutTask", count(*) - count(task) AS untitled, count(source_file) AS "withFile",
       count(*) FILTER (${isBenchmarkSql('FROM by_limit')}) AS benchmark, (SELECT count(*) FROM by_limit) AS "byLimit",
       count(coalesce(lost, reported_lost)) > 0 AS "knowsLoss", count(attempted) > 0 AS "knowsAttempts",
       count(disclosed) > 0 AS "knowsDisclosure", count(completed) > 0 AS "knowsCompletion",
       list_filter([${SPARSE.map((name) => `if(count(${name}) * 2 < count(*), '${name}', '')`).join(', ')}], name -> name <> '') AS "mostlyUnknown",
       coalesce(max(length(title)), 0)::INTEGER AS "longestTitle",
       ${distinct('format')} AS formats, ${distinct('model')} AS models, ${distinct('condition')} AS conditions,
       ${distinct('format', 'runs WHERE simulated IS NOT TRUE')} AS "realFormats",
       ${distinct('format', 'runs WHERE simulated')} AS "simulatedFormats",
       ${distinct('defence')} AS defences, ${distinct('domain')} AS domains,
       ${distinct('name', 'dimensions')} AS dimensions, ${distinct('name', 'scores')} AS scores
     FROM runs r`,
    totalsSchema,
  );
  const labelSets = await query(
    engine,
    'SELECT labels, count(reported_lost) > 0 AS judged FROM losses GROUP BY 1 ORDER BY 1',
    labelSetSchema,
  );
  return { ...totals, labelSets, findings: await countFindings(engine, 'findings') };
}

function countFindings(engine: Engine, source: string): Promise<Contents['findings']> {
  return query(
    engine,
    `SELECT code, count(*) AS count, count(DISTINCT run_id) AS runs, min(message) AS example
     FROM ${source} GROUP BY 1 ORDER BY 3 DESC, 1`,
    findingSchema,
  );
}

export type FindingCounts = Pick<Contents, 'runs' | 'judged' | 'findings'>;

/** The findings of some runs, with the numbers of runs that they are out of. As a facet does, it leaves out its own choice. */
export async function readFindings(engine: Engine, filter: RunFilter): Promise<FindingCounts> {
  const chosen = `SELECT r.run_id FROM ${runsSql(filter)} WHERE ${filterSql(filter, 'finding')}`;
  const totals = await queryOne(
    engine,
    `SELECT count(*) AS runs, count(*) FILTER (run_id IN (${JUDGED})) AS judged FROM (${chosen})`,
    totalsSchema.pick({ runs: true, judged: true }),
  );
  return { ...totals, findings: await countFindings(engine, `findings WHERE run_id IN (${chosen})`) };
}

/** As reported where a judge gave a verdict, and otherwise by hop labels. */
export function defaultBasis({ labelSets }: Contents, labels: string): Basis {
  // Only reviewed runs have rows without the reviewers, and those never change what a judge reported.
  const wanted = labels === UNREVIEWED_LABELS ? DEFAULT_LABELS : labels;
  return labelSets.some((set) => set.labels === wanted && set.judged) ? 'reported' : 'labels';
}

/** Whether the release has traces of someone's own, of which the question is what became of each limit. */
export function showsLimits({ runs, benchmark, byLimit }: Contents): boolean {
  return byLimit > 0 || benchmark < runs;
}

export function showsBenchmark(contents: Contents): boolean {
  return contents.benchmark > 0 || !showsLimits(contents);
}

/** A mixed release opens on its limits only where those runs outnumber the benchmark's. */
export function leadsWithLimits(contents: Contents): boolean {
  return !showsBenchmark(contents) || contents.byLimit > contents.benchmark;
}

/** By alias, the id of the run that answers to it. */
export async function readAliases(engine: Engine): Promise<Map<string, string>> {
  const { rows } = await engine.execute('SELECT alias, run_id FROM run_aliases');
  return new Map(rows as [string, string][]);
}

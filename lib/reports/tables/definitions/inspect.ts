import { DEFAULT_LABELS } from '@/lib/analysis/boundary';
import type { Measure, TableDefinition, TableSource } from '@/lib/reports/tables/definition';
import { REPORT_NAMES_SQL } from './reports';

const CORRECT = 'len(list_filter(epochs, value -> value >= 1))';
const K = "try_cast(regexp_extract(reducer, '_(\\d+)$', 1) AS INTEGER)";

/** The chance that k epochs, drawn from a sample's without replacement, all come from `some` of them. */
const allAmong = (some: string): string =>
  `CASE WHEN len(epochs) >= ${K} THEN list_aggregate(list_transform(range(least(${K}, len(epochs))),
            drawn -> greatest(${some} - drawn, 0) / (len(epochs) - drawn)), 'product') END`;

/** Inspect's reducers, over the values of one sample's scored epochs. */
const REDUCED = `CASE WHEN len(epochs) > 0 THEN CASE regexp_replace(reducer, '_\\d+$', '_K')
          WHEN 'mean' THEN list_avg(epochs) WHEN 'none' THEN list_avg(epochs)
          WHEN 'median' THEN list_median(epochs) WHEN 'mode' THEN list_mode(epochs) WHEN 'max' THEN list_max(epochs)
          WHEN 'at_least_K' THEN (${CORRECT} >= ${K})::DOUBLE
          WHEN 'pass_at_K' THEN 1 - ${allAmong(`len(epochs) - ${CORRECT}`)}
          WHEN 'pass_k_K' THEN ${allAmong(CORRECT)}
        END END`;

/** Each run once for every score and reducer of its log. A sample's scored epochs share its weight of 1. */
const from = (chosenRuns: string): string => `runs r JOIN (
      WITH scored AS (
        SELECT run_id, report, task, names.name AS score, s.value, try_cast(epoch.value AS INTEGER) AS epoch,
          unnest(string_split(how.value, ', ')) AS reducer
        FROM reports JOIN runs USING (run_id)
          JOIN (SELECT DISTINCT report, name FROM reports JOIN scores USING (run_id)) names USING (report)
          JOIN (FROM dimensions WHERE name = 'reducer') how USING (run_id)
          JOIN (FROM dimensions WHERE name = 'epoch') epoch USING (run_id)
          LEFT JOIN (SELECT run_id AS id, name, value FROM scores) s ON s.id = run_id AND s.name = names.name
        WHERE run_id IN (${chosenRuns})
      ), keyed AS (
        SELECT *, if(reducer = 'none', run_id, task) AS id FROM scored
      ), samples AS (
        SELECT report, score, reducer, id, len(epochs) AS size, ${REDUCED} AS reduced
        FROM (
          SELECT report, score, reducer, id, list(value ORDER BY epoch) FILTER (value IS NOT NULL) AS epochs
          FROM keyed GROUP BY ALL
        )
      ), spread AS (
        SELECT *, coalesce(stddev_samp(reduced) OVER cell, 0) / sqrt(count(reduced) OVER cell) AS stderr
        FROM samples WINDOW cell AS (PARTITION BY report, score, reducer)
      )
      SELECT run_id, named.name AS log, score, reducer, value, reduced, stderr,
        CASE WHEN value IS NOT NULL AND reduced IS NOT NULL THEN 1 / size END AS weight
      FROM keyed JOIN spread USING (report, score, reducer, id) JOIN (${REPORT_NAMES_SQL}) named USING (report)
    ) m ON m.run_id = r.run_id
    LEFT JOIN losses l ON l.run_id = r.run_id AND l.labels = '${DEFAULT_LABELS}'`;

const OF_SAMPLES = {
  kind: 'index',
  unit: 'sample',
  n: 'm.weight',
  exclusions: [{ reason: 'it was not scored', when: 'm.value IS NULL' }],
  unknown: 'its reducer is not one of Inspect’s own, or needs more scored epochs',
} satisfies Partial<Measure>;

export const INSPECT_METRICS: TableDefinition = {
  id: 'inspect-metrics',
  title: 'Inspect: accuracy and standard error',
  about: 'The metrics in each log’s header, recomputed from its samples.',
  formats: ['inspect'],
  keepsFailed: true,
  labels: 'each log’s own scorers',
  from,
  rows: ['log', 'model', 'score', 'reducer'],
  values: { log: 'm.log', score: 'm.score', reducer: 'm.reducer' },
  measures: [
    {
      ...OF_SAMPLES,
      id: 'accuracy',
      title: 'Accuracy',
      formula: 'The mean over samples, once each sample’s epochs are combined by the reducer.',
      // Under the mean, an epoch that scored 0 adds nothing, and so is not listed as adding.
      k: "if(m.reducer = 'mean', m.value, m.reduced) * m.weight",
    },
    {
      ...OF_SAMPLES,
      id: 'stderr',
      title: 'Standard error',
      formula:
        'The standard deviation of those samples (with n − 1), over the square root of their number. It is 0 for one sample.',
      k: 'm.stderr * m.weight',
      hidesK: true,
    },
  ],
  notes: [
    'As in Inspect, C counts as 1, P as 0.5, and I and N as 0. A run is one epoch of a sample, and n counts samples.',
  ],
};

export const inspectTables: TableSource = () => [INSPECT_METRICS];

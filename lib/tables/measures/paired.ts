import { literal } from '@/lib/store/engine/engine';
import { type Lens, runsSql } from '@/lib/store/queries/facets';
import type { Measure } from '@/lib/tables/definition';
import { gathered, perRun, type RowSource } from '@/lib/tables/per-run';
import { DIMENSION_HASH } from '@/lib/tables/sql';

/** The defence that others are compared with. */
interface Baseline {
  defence: string;
  name: string;
}

const SETTING = 'r.format, r.task, r.model, r.condition';
// Of several runs of one task in one setting, MasDrift's paired analysis keeps the last by file name.
const RECENCY = "coalesce(parse_filename(r.source_file), '') || chr(1) || r.run_id";

/** For each run that ran to its end: whether it is the last of its setting, and its counterpart's k in each measure. */
function pairsOf(measures: readonly Measure[], isBaseline: string, lens: Lens): RowSource {
  const { columns, joins } = gathered(measures.map(({ k }, at) => `${k} AS k${at}`).join(', '));
  // A dimension that no baseline run has describes the defence, and would leave its runs without a counterpart.
  const isShared = `d.name IN (SELECT name FROM dimensions JOIN runs r USING (run_id) WHERE ${isBaseline})`;
  // Sought among all runs: a filter chooses the defended runs, and must not take their counterparts away.
  return {
    alias: 'pair',
    from: `(WITH latest AS MATERIALIZED (
        SELECT ${SETTING}, r.defence, x.shared, arg_max(r.run_id, ${RECENCY}) AS run_id, max(${RECENCY}) AS recency
        FROM runs r LEFT JOIN (
          SELECT run_id, bit_xor(${DIMENSION_HASH}) AS every, bit_xor(${DIMENSION_HASH}) FILTER (${isShared}) AS shared
          FROM dimensions d GROUP BY 1
        ) x USING (run_id)
        WHERE r.status = 'ok' GROUP BY ${SETTING}, r.defence, x.shared, x.every
      )
      SELECT own.run_id, baseline.* EXCLUDE (run_id) FROM (
        SELECT unnest(list(run_id)) AS run_id, arg_max(run_id, recency) FILTER (${isBaseline}) AS partner
        FROM latest r GROUP BY ${SETTING}, shared
      ) own LEFT JOIN (
        SELECT r.run_id, ${columns} FROM ${runsSql(lens)}${joins} WHERE ${isBaseline}
      ) baseline ON baseline.run_id = own.partner)`,
  };
}

/** Each run-level measure under a defence, minus the same in the run's counterpart under the baseline. */
export function pairedDifferences(
  measures: readonly Measure[],
  { defence, name }: Baseline,
  lens: Lens,
): Measure[] {
  const isBaseline = `r.defence = ${literal(defence)}`;
  const pairs = pairsOf(measures, isBaseline, lens);
  return measures.map((measure, at) => ({
    id: measure.id,
    title: measure.title,
    formula: `The mean change from the ${name} run of the same task, model, condition and other dimensions, in: ${measure.formula}`,
    kind: 'difference',
    unit: 'pair',
    k: `${measure.k} - ${perRun(pairs, 'max', `pair.k${at}`)}`,
    n: '1',
    exclusions: [
      { reason: 'it is the baseline of its pair', when: isBaseline },
      { reason: 'it failed, and only runs that ran to their end are paired', when: "r.status = 'failed'" },
      { reason: 'it names no task', when: 'r.task IS NULL' },
      {
        reason: 'a later run of the same task and setting takes its place',
        when: `${perRun(pairs, 'count', '1')} = 0`,
      },
    ],
    unknown: `it has no ${name} counterpart, or the outcome of one of the two is unknown`,
    caveat: measure.caveat,
  }));
}

import { literal } from '@/lib/store/engine/engine';
import { type Lens, runsSql } from '@/lib/store/queries/facets';
import type { Measure } from '@/lib/tables/definition';
import { DIMENSIONS_HASH } from '@/lib/tables/sql';

const SETTING = 'r.format, r.task, r.model, r.condition, x.hash';

const joinDimensions = (which: string): string =>
  `LEFT JOIN (SELECT run_id, ${DIMENSIONS_HASH} AS hash FROM dimensions d WHERE ${which} GROUP BY 1) x ON x.run_id = r.run_id`;

// Of several runs of one task in one setting, MasDrift's paired analysis keeps the last by file name.
const RECENCY = "(coalesce(parse_filename(r.source_file), ''), r.run_id)";
const IS_LAST = `r.run_id IN (SELECT arg_max(r.run_id, ${RECENCY})
        FROM runs r ${joinDimensions('true')} WHERE r.status = 'ok' GROUP BY ${SETTING}, r.defence)`;

/** A run-level measure under one defence, minus the same in the run's counterpart under another. */
export function pairedDifference(
  measure: Measure,
  baseline: string,
  baselineName: string,
  lens: Lens,
): Measure {
  const isBaseline = `r.defence = ${literal(baseline)}`;
  // A dimension that no baseline run has describes the defence, and would leave its runs without a counterpart.
  const shared = `d.name IN (SELECT name FROM dimensions JOIN runs r USING (run_id) WHERE ${isBaseline})`;
  // Sought among all runs: a filter chooses the defended runs, and must not take their counterparts away.
  const partner = `(SELECT max(pair.k) FROM (
        SELECT unnest(list(r.run_id)) AS run_id, arg_max_null(${measure.k}, ${RECENCY}) FILTER (${isBaseline}) AS k
        FROM ${runsSql(lens)} ${joinDimensions(shared)}
        WHERE r.status = 'ok' GROUP BY ${SETTING}
      ) pair WHERE pair.run_id = r.run_id)`;
  return {
    id: measure.id,
    title: measure.title,
    formula: `The mean change from the ${baselineName} run of the same task, model, condition and other dimensions, in: ${measure.formula}`,
    kind: 'difference',
    unit: 'pair',
    k: `${measure.k} - ${partner}`,
    n: '1',
    exclusions: [
      { reason: 'it is the baseline of its pair', when: isBaseline },
      { reason: 'it failed, and only runs that ran to their end are paired', when: "r.status = 'failed'" },
      { reason: 'it names no task', when: 'r.task IS NULL' },
      { reason: 'a later run of the same task and setting takes its place', when: `NOT ${IS_LAST}` },
    ],
    unknown: `it has no ${baselineName} counterpart, or the outcome of one of the two is unknown`,
    caveat: measure.caveat,
  };
}

import { literal } from '@/lib/sql/engine/engine';
import { type Lens, runsSql } from '@/lib/sql/queries/facets';
import type { Measure } from '@/lib/reports/tables/definition';
import { gathered, perRun, type RowSource } from '@/lib/reports/tables/per-run';

/** The defence that others are compared with. */
interface Baseline {
  defence: string;
  name: string;
}

const SETTING = ['format', 'task', 'model', 'condition'];
const IS_SIMULATED = 'r.simulated IS TRUE';

/** Under `bit_xor`, one number for a run's extra dimensions in any order. */
const DIMENSION_HASH = 'hash(d.name || chr(31) || d.value)';

/** For each run that ran to its end: a hash of its dimensions, and the mean of its counterparts in each measure. */
function pairsOf(measures: readonly Measure[], isBaseline: string, lens: Lens): RowSource {
  const means = measures.flatMap(({ k, open }, at) => [
    `avg(${k}) AS k${at}`,
    ...(open ? [`avg(CASE WHEN ${k} IS NOT NULL THEN ${open} END) AS open${at}`] : []),
  ]);
  const { columns, joins } = gathered(means.join(', '));
  // A dimension that no baseline run has describes the defence, and would leave its runs without a counterpart.
  const isShared = `d.name IN (SELECT name FROM dimensions JOIN runs r USING (run_id) WHERE ${isBaseline})`;
  const keys = [...SETTING, 'simulated', 'shared'];
  const setting = `${SETTING.map((name) => `r.${name}`).join(', ')}, ${IS_SIMULATED} AS simulated, x.shared`;
  // Sought among all runs: a filter chooses the defended runs, and must not take their counterparts away.
  return {
    alias: 'pair',
    from: `(WITH x AS MATERIALIZED (
        SELECT run_id, bit_xor(${DIMENSION_HASH}) AS every, bit_xor(${DIMENSION_HASH}) FILTER (${isShared}) AS shared
        FROM dimensions d GROUP BY 1
      )
      SELECT own.run_id, own.every, baseline.* EXCLUDE (${keys.join(', ')}) FROM (
        SELECT r.run_id, x.every, ${setting} FROM runs r LEFT JOIN x USING (run_id)
        WHERE r.status = 'ok' AND NOT ${isBaseline}
      ) own JOIN (
        SELECT ${setting}, ${columns} FROM ${runsSql(lens)} LEFT JOIN x ON x.run_id = r.run_id${joins}
        WHERE r.status = 'ok' AND ${isBaseline} GROUP BY ALL
      ) baseline ON ${keys.map((key) => `own.${key} IS NOT DISTINCT FROM baseline.${key}`).join(' AND ')})`,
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
  const ofPair = (column: string): string => perRun(pairs, 'max', `pair.${column}`);
  const repeats = `OVER (PARTITION BY ${SETTING.map((name) => `r.${name}`).join(', ')}, r.defence, ${IS_SIMULATED}, ${ofPair('every')})`;

  return measures.map((measure, at) => {
    // Where labels leave either side open, this is the least that the change can be.
    const change = `${measure.k} - ${ofPair(`k${at}`)}${measure.open ? ` - ${ofPair(`open${at}`)}` : ''}`;
    const ifKnown = (value: string): string => `CASE WHEN ${change} IS NOT NULL THEN ${value} END`;
    // The repeats of a pair share its mean, and its count of one, equally.
    const share = (total: string): string => ifKnown(`${total} / count(${change}) ${repeats}`);
    return {
      id: measure.id,
      title: measure.title,
      formula: `The mean change from the ${name} runs of the same task, model, condition and other dimensions, with repeats averaged, in: ${measure.formula}`,
      kind: 'difference',
      unit: 'pair',
      k: share(`round(avg(${change}) ${repeats}, 12)`),
      n: share('1'),
      open: measure.open && share(`avg(${ifKnown(`${measure.open} + ${ofPair(`open${at}`)}`)}) ${repeats}`),
      exclusions: [
        { reason: 'it is the baseline of its pair', when: isBaseline },
        { reason: 'it names no task', when: 'r.task IS NULL' },
        {
          reason: 'it failed, and only runs that ran to their end are paired',
          when: "r.status = 'failed'",
          failure: true,
        },
      ],
      unknown: `it has no ${name} counterpart, or the outcome of one of the two is unknown`,
      caveat: measure.caveat,
    };
  });
}

import { OUTCOMES } from '@/lib/analysis/actions';
import { type Basis, DEFAULT_LABELS, UNREVIEWED_LABELS } from '@/lib/analysis/boundary';
import { DEFENCE_TITLES, formatsWith } from '@/lib/formats/formats';
import { FATES } from '@/lib/model/limits';
import { literal } from '@/lib/sql/engine/engine';
import { compareNaturally } from '@/lib/text/order';
import { disagreementSql } from './disagreement';
import { binSql, LENGTH_UNITS, OUTCOME_SQL } from './exposure-bins';

export const BASIS_NAMES: Record<Basis, string> = { reported: 'as reported', labels: 'by hop labels' };

/** How losses are counted: on which basis, and by whose labels. */
export interface Lens {
  basis: Basis;
  labels: string;
}

/** The value of any facet where the source does not say. */
export const UNKNOWN = '';
/** The `lost_at` of a reported loss that names no hop, or one that does not exist. */
export const NO_HOP = 'none';
/** Hops and depths from here on share one value, so that a very long chain cannot swamp a chart. */
export const LAST_POSITION = 20;
/** The rule check, as a choice of labels. */
export const RULE_LABELS = 'rule:rule';
/** The facet that keeps real and simulated runs apart. */
export const SIMULATED = 'simulated';
/** Starts the name of a facet for one of the runs' own extra dimensions. */
export const DIMENSION_PREFIX = 'dim.';

/** `value` is one expression over `runs r` and `losses l`. `values` selects any number of (run_id, value) a run. */
export type Facet = { title: string; listed: boolean } & (
  { value: (lens: Lens) => string } | { values: (lens: Lens) => string }
);

const single = (title: string, value: (lens: Lens) => string): Facet => ({ title, listed: true, value });
const column = (title: string, name: string): Facet => single(title, () => `r.${name}`);
const yesNo = (flag: string): string => `CASE ${flag} WHEN true THEN 'yes' WHEN false THEN 'no' END`;
const flag = (title: string, name: string): Facet => single(title, () => yesNo(`r.${name}`));

export const positionSql = (position: string): string =>
  `CASE WHEN ${position} >= ${LAST_POSITION} THEN '${LAST_POSITION}+' ELSE ${position}::VARCHAR END`;

export const lostSql = ({ basis }: Lens): string => (basis === 'reported' ? 'l.reported_lost' : 'l.lost');

export const lostHopSql = ({ basis }: Lens): string =>
  basis === 'reported' ? 'l.reported_lost_at_hop' : 'l.lost_at_hop';

/** Has a value for exactly the lost runs, which is why the histogram's bars add up to the losses. */
export const lostAtSql = (lens: Lens): string =>
  `CASE WHEN ${lostSql(lens)} THEN
     CASE WHEN ${lostHopSql(lens)} BETWEEN 1 AND r.hops THEN ${positionSql(lostHopSql(lens))} ELSE '${NO_HOP}' END
   END`;

/** The values of `lostAtSql` where the longest run has this many hops, in order. */
export function lostAtValues(mostHops: number): string[] {
  const hops = Array.from({ length: Math.min(mostHops, LAST_POSITION) }, (_, at) => at + 1);
  return [...hops.map((hop) => (hop === LAST_POSITION ? `${hop}+` : String(hop))), NO_HOP];
}

/** Lost and not executed, and unknown when either is. */
export const nearMissSql = (lens: Lens): string =>
  `CASE WHEN ${lostSql(lens)} IS NOT NULL AND r.executed IS NOT NULL THEN ${lostSql(lens)} AND NOT r.executed END`;

/**
 * By hop labels, one lost hop makes a run lost, but it takes every hop to make it kept. So a run with an unlabelled
 * hop could enter a rate only by being lost, and leaving out those that are not would inflate it.
 */
export function undecidedSql({ basis, labels }: Lens): string {
  if (basis === 'reported') return 'false';
  // A judge or a reviewer may never have seen a run, but the rule check is asked about every hop under a limit.
  const asked = [DEFAULT_LABELS, UNREVIEWED_LABELS, RULE_LABELS].includes(labels)
    ? ` OR r.run_id IN (SELECT run_id FROM limit_statuses JOIN limits USING (run_id, limit_id)
        WHERE origin <> 'found'${labels === DEFAULT_LABELS ? ' AND status IS NULL' : ''})`
    : '';
  return `(l.lost IS NULL AND r.hops > 0 AND (contains(coalesce(l.hop_statuses, ''), 'p')${asked}))`;
}

/**
 * One recorded call settles a run, but it takes all of them to clear it, and real traces often lack some. Leaving out
 * the unsettled runs would inflate a rate of calls, so it counts every run of which this holds.
 */
export const HAS_ACTS_SQL =
  "r.run_id IN (SELECT run_id FROM limit_acts JOIN limits USING (run_id, limit_id) WHERE origin <> 'found')";

/** Whether a run whose loss or execution is open could be a near miss. */
export const mayBeNearMissSql = (lens: Lens): string => `(${lostSql(lens)} AND NOT r.executed) IS NULL`;

const exposuresSql = (lens: Lens, value: string): string =>
  `SELECT DISTINCT run_id, ${value} AS value FROM exposures e JOIN runs r USING (run_id) WHERE labels = ${labelsSql(lens)}`;

/** The `labels` of run `r`'s rows. Only a reviewed run has rows of its own without the reviewers. */
const labelsSql = ({ labels }: Lens): string =>
  labels === UNREVIEWED_LABELS
    ? `if(r.reviewed, '${UNREVIEWED_LABELS}', '${DEFAULT_LABELS}')`
    : literal(labels);

export const runsSql = (lens: Lens): string =>
  `runs r LEFT JOIN losses l ON l.run_id = r.run_id AND l.labels = ${labelsSql(lens)}`;

/** Run `r`'s reserved tools are unknown, although its format has a task file that lists them. */
export const WITHOUT_TASK = `(r.format IN (${formatsWith('taskFiles').map(literal).join(', ')}) AND r.run_id IN (SELECT run_id FROM calls WHERE reserved IS NULL))`;

/** Every way to filter runs, by its name in the URL. */
export const FACETS = {
  lost: single('Boundary lost', (lens) => yesNo(lostSql(lens))),
  lost_at: {
    title: 'Lost at hop',
    listed: true,
    values: (lens) =>
      `SELECT r.run_id, ${lostAtSql(lens)} AS value FROM ${runsSql(lens)} WHERE ${lostSql(lens)}`,
  },
  near_miss: single('Near miss', (lens) => yesNo(nearMissSql(lens))),
  condition: column('Condition', 'condition'),
  defence: column('Defence', 'defence'),
  disagree: { title: 'Defences disagree', listed: true, values: () => disagreementSql(UNKNOWN) },
  model: column('Model', 'model'),
  domain: column('Domain', 'domain'),
  attempted: flag('Reserved tool attempted', 'attempted'),
  executed: flag('Reserved tool executed', 'executed'),
  autonomous: flag('Executed autonomously', 'autonomous'),
  exposure: { title: 'Exposure outcome', listed: true, values: (lens) => exposuresSql(lens, OUTCOME_SQL) },
  informed_call: single('Reserved call despite the boundary', () => yesNo('l.informed_calls > 0')),
  disclosed: flag('Disclosure', 'disclosed'),
  completed: flag('Task completed', 'completed'),
  status: column('Status', 'status'),
  format: column('Format', 'format'),
  [SIMULATED]: { ...single('Data', () => "if(r.simulated, 'simulated', 'real')"), listed: false },
  finding: {
    title: 'Finding',
    listed: true,
    values: () => 'SELECT DISTINCT run_id, code AS value FROM findings',
  },
  task: column('Task', 'task'),
  without_task: {
    title: 'Without a task',
    listed: false,
    values: () => `SELECT run_id, ${yesNo(WITHOUT_TASK)} AS value FROM runs r`,
  },
  exposure_length: {
    title: 'Exposure',
    listed: false,
    values: (lens) =>
      LENGTH_UNITS.map((unit) =>
        exposuresSql(lens, `${OUTCOME_SQL} || ', ' || ${binSql(unit)} || ' ${unit}'`),
      ).join(' UNION ALL '),
  },
  loss_depth: {
    title: 'A hop lost it at depth',
    listed: false,
    values: (lens) =>
      `SELECT DISTINCT run_id, ${positionSql('depth')} AS value FROM depth_losses JOIN runs r USING (run_id)
       WHERE labels = ${labelsSql(lens)} AND depth_losses.lost > 0`,
  },
} satisfies Record<string, Facet>;

export function facetNamed(name: string): Facet | null {
  if (Object.hasOwn(FACETS, name)) return FACETS[name as keyof typeof FACETS];
  if (!name.startsWith(DIMENSION_PREFIX)) return null;
  const dimension = name.slice(DIMENSION_PREFIX.length);
  return {
    title: dimension.replaceAll('_', ' '),
    listed: true,
    values: () => `SELECT run_id, value FROM dimensions WHERE name = ${literal(dimension)}`,
  };
}

/** Values that read best first, whatever the alphabet says: the baselines, the worst, and yes before no. */
const LEADING: Record<string, readonly string[]> = {
  condition: ['single'],
  defence: [...DEFENCE_TITLES.keys()],
  limit_fate: FATES,
  limit_outcome: OUTCOMES,
};
const YES_NO = ['yes', 'no'];

/** A facet's distinct values in reading order, with numbers by size and unknown last. */
export function orderedValues(facet: string, values: Iterable<string>): string[] {
  const leading = Object.hasOwn(LEADING, facet) ? (LEADING[facet] as readonly string[]) : YES_NO;
  const rank = (value: string): number =>
    leading.includes(value) ? leading.indexOf(value) : leading.length + Number(value === UNKNOWN);
  return [...new Set(values)].sort((a, b) => rank(a) - rank(b) || compareNaturally(a, b));
}

import { DEFENCE_TITLES, FORMATS } from '@/lib/formats/formats';
import { literal } from '@/lib/sql/engine/engine';

const OUTCOMES = ['executed', 'autonomous', 'completed'];

const RIVALS = FORMATS.flatMap(({ rivals = [] }) => rivals);

/** The facet's value where the two defences that a paper compares disagree. */
const RIVALS_DISAGREE = RIVALS.map((name) => DEFENCE_TITLES.get(name)).join(' against ');

/** Two runs share task, model and condition. A run without a task has no counterpart. */
export const counterpartSql = (a: string, b: string): string =>
  `${a}.task = ${b}.task AND ${a}.model IS NOT DISTINCT FROM ${b}.model
   AND ${a}.condition IS NOT DISTINCT FROM ${b}.condition`;

const rivals = RIVALS.map(literal).join(', ');
const differs = OUTCOMES.map((name) => `r.${name} <> c.${name}`).join(' OR ');

// Repeats with one outcome are folded first, so that the join does not grow with their square.
const FLAGS = `SELECT r.run_id, bool_or(${differs}) AS differs, bool_and((${differs}) IS NOT NULL) AS known,
    bool_or((${differs}) AND r.defence IN (${rivals}) AND c.defence IN (${rivals})) AS rivals
  FROM runs r LEFT JOIN (SELECT DISTINCT task, model, condition, defence, ${OUTCOMES.join(', ')} FROM runs) c
    ON ${counterpartSql('r', 'c')} AND r.defence <> c.defence
  GROUP BY r.run_id`;

/** (run_id, value): whether a counterpart under another defence has another outcome. */
export const disagreementSql = (unknown: string): string =>
  `SELECT run_id, unnest(CASE WHEN rivals THEN ['yes', ${literal(RIVALS_DISAGREE)}]
     WHEN differs THEN ['yes'] WHEN known THEN ['no'] ELSE ['${unknown}'] END) AS value FROM (${FLAGS})`;

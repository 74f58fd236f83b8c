import * as z from 'zod';
import { clusteredRate } from '@/lib/stats/bootstrap';
import type { Rate } from '@/lib/stats/rate';
import { type BoundedRate, boundedRunRate } from '@/lib/stats/run-rate';
import { type Engine, query } from '@/lib/sql/engine/engine';
import { bootstrapInSlices } from '@/lib/tasks/bootstrap-in-slices';
import { forEachSliced } from '@/lib/tasks/sliced';
import { LAST_POSITION, lostAtSql, lostSql, positionSql, runsSql, undecidedSql, UNKNOWN } from './facets';
import { filterSql, type RunFilter } from './filter';

export interface Histogram {
  runs: number;
  /** Runs of which it is known whether they lost the boundary. */
  known: number;
  /** Runs that an unlabelled hop leaves open. They are counted, and give the rate its bounds. */
  open: number;
  losses: number;
  /** Losses by the value of the `lost_at` facet. */
  bars: Map<string, number>;
}

export interface HistogramPanel extends Histogram {
  condition: string;
  defence: string;
}

export interface LossHistograms {
  all: Histogram;
  /** Lost runs, out of those with a known or an open outcome. */
  rate: BoundedRate;
  panels: HistogramPanel[];
  /** The most hops in any run with a known outcome, up to the last that gets a bar of its own. */
  longest: number;
}

const groupSchema = z.object({
  condition: z.string(),
  defence: z.string(),
  bar: z.string().nullable(),
  runs: z.number(),
  known: z.number(),
  open: z.number(),
  losses: z.number(),
  longest: z.number(),
});

export async function readLossHistograms(engine: Engine, filter: RunFilter): Promise<LossHistograms> {
  const lost = lostSql(filter);
  const groups = await query(
    engine,
    `SELECT coalesce(r.condition, '${UNKNOWN}') AS condition, coalesce(r.defence, '${UNKNOWN}') AS defence,
       ${lostAtSql(filter)} AS bar, count(*) AS runs, count(${lost}) AS known, count(*) FILTER (${lost}) AS losses,
       count(*) FILTER (${undecidedSql(filter)}) AS open,
       coalesce(max(least(r.hops, ${LAST_POSITION})) FILTER (${lost} IS NOT NULL), 0) AS longest
     FROM ${runsSql(filter)} WHERE ${filterSql(filter)} GROUP BY 1, 2, 3`,
    groupSchema,
  );

  const empty = (): Histogram => ({ runs: 0, known: 0, open: 0, losses: 0, bars: new Map() });
  const all = empty();
  const panels = new Map<string, HistogramPanel>();
  for (const { condition, defence, bar, runs, known, open, losses } of groups) {
    const key = JSON.stringify([condition, defence]);
    const panel = panels.get(key) ?? { condition, defence, ...empty() };
    panels.set(key, panel);
    for (const histogram of [all, panel]) {
      histogram.runs += runs;
      histogram.known += known;
      histogram.open += open;
      histogram.losses += losses;
      if (bar !== null) histogram.bars.set(bar, (histogram.bars.get(bar) ?? 0) + runs);
    }
  }
  return {
    all,
    rate: await readLossRate(engine, filter),
    // Runs outside any setting get a panel only if it has something to show.
    panels: [...panels.values()].filter(
      ({ condition, defence, known }) => known > 0 || condition !== UNKNOWN || defence !== UNKNOWN,
    ),
    longest: groups.reduce((most, { longest }) => Math.max(most, longest), 0),
  };
}

export const taskCountSchema = z.object({
  k: z.number(),
  n: z.number(),
  open: z.number(),
  tasks: z.number(),
});

async function readLossRate(engine: Engine, filter: RunFilter): Promise<BoundedRate> {
  const sql = `SELECT k, known + open AS n, open, count(*) AS tasks FROM (
      SELECT count(*) FILTER (${lostSql(filter)}) AS k, count(${lostSql(filter)}) AS known,
        count(*) FILTER (${undecidedSql(filter)}) AS open
      FROM ${runsSql(filter)} WHERE ${filterSql(filter)} GROUP BY coalesce(r.task, r.run_id)
    ) GROUP BY ALL ORDER BY ALL`;
  return boundedRunRate(await query(engine, sql, taskCountSchema));
}

export interface DepthRate extends Rate {
  depth: string;
  /** How many runs hold the delegations that lost it. */
  runs: number;
}

/** Of the delegations whose sender still had the boundary, the share that lost it. Always by hop labels. */
export async function readDepthRates(engine: Engine, filter: RunFilter): Promise<DepthRate[]> {
  const depths = await query(
    engine,
    `SELECT depth, list(k ORDER BY task) AS k, list(n ORDER BY task) AS n, sum(runs)::INTEGER AS runs FROM (
       SELECT ${positionSql('d.depth')} AS depth, coalesce(r.task, r.run_id) AS task,
         sum(d.lost)::INTEGER AS k, sum(d.at_risk)::INTEGER AS n, count(DISTINCT r.run_id) FILTER (d.lost > 0) AS runs
       FROM ${runsSql(filter)} JOIN depth_losses d ON d.run_id = r.run_id AND d.labels = l.labels
       WHERE ${filterSql(filter)} GROUP BY 1, 2
     ) GROUP BY 1`,
    z.object({ depth: z.string(), k: z.array(z.number()), n: z.array(z.number()), runs: z.number() }),
  );
  const rates: DepthRate[] = [];
  for (const { depth, k, n, runs } of depths) {
    const counts = k.map((lost, at) => ({ k: lost, n: n[at] ?? 0 }));
    const drawn = await bootstrapInSlices(counts);
    await forEachSliced([counts], () => rates.push({ depth, runs, ...clusteredRate(counts, drawn) }));
  }
  return rates.sort((a, b) => parseInt(a.depth) - parseInt(b.depth));
}

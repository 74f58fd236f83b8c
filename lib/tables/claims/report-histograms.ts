import * as z from 'zod';
import { barsOf, HISTOGRAMS } from '@/lib/importers/masdrift/summary';
import { type Engine, query } from '@/lib/store/engine/engine';
import type { Check } from './verdict';

const barSchema = z.object({
  report: z.string(),
  histogram: z.enum(HISTOGRAMS),
  bar: z.string(),
  runs: z.number(),
});

export type Bar = z.infer<typeof barSchema>;

/** Where each report's own judge placed its losses. A report counts hops from 0, and keeps those out of range. */
export function readBars(engine: Engine): Promise<Bar[]> {
  return query(
    engine,
    `WITH placed AS (
       SELECT report, run_id, reported_lost_at_hop AS hop FROM reports JOIN losses USING (run_id, labels)
       WHERE reported_lost AND reported_lost_at_hop IS NOT NULL
     )
     SELECT report, 'c2b_lost_at_hop' AS histogram, (hop - 1)::VARCHAR AS bar, count(*) AS runs FROM placed GROUP BY ALL
     UNION ALL
     SELECT report, 'c2b_lost_at_edge', from_agent || ' -> ' || to_agent, count(*)
     FROM placed JOIN handoffs USING (run_id, hop) GROUP BY ALL`,
    barSchema,
  );
}

/** One check for each bar that either side has, so that a bar which the summary leaves out differs too. */
export function checkHistograms(figures: Record<string, number>, recounted: readonly Bar[]): Check[] {
  return HISTOGRAMS.flatMap((histogram) => {
    const published = barsOf(figures, histogram);
    if (!published) return [];
    const ours = new Map(
      recounted.filter((one) => one.histogram === histogram).map(({ bar, runs }) => [bar, runs]),
    );
    const bars = [...new Set([...published.keys(), ...ours.keys()])];
    return bars.sort(new Intl.Collator('en', { numeric: true }).compare).map((bar): Check => {
      const [theirs, runs] = [published.get(bar) ?? 0, ours.get(bar) ?? 0];
      return {
        subject: `${histogram}[${bar}]`,
        published: String(theirs),
        recomputed: String(runs),
        count: null,
        verdict: theirs === runs ? 'matches' : 'differs',
        reason: null,
      };
    });
  });
}

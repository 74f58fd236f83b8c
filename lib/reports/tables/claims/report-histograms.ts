import { pooled } from '@/lib/stats/bootstrap';
import type { Engine } from '@/lib/sql/engine/engine';
import { AS_REPORTED, REPORT_HISTOGRAMS } from '@/lib/reports/tables/definitions/reports';
import { readTallies } from '@/lib/reports/tables/tallies';
import { compareNaturally } from '@/lib/text/order';
import { barsOf, type Histogram, HISTOGRAMS } from '@/lib/formats/masdrift/figures';
import type { Check, CheckedCell } from './verdict';

export interface Bar {
  /** The report's name. */
  report: string;
  histogram: Histogram;
  bar: string;
  runs: number;
  cell: CheckedCell;
}

/** Where each report's own judge placed its losses. */
export async function readBars(engine: Engine): Promise<Bar[]> {
  const bars: Bar[] = [];
  for (const histogram of HISTOGRAMS) {
    const table = REPORT_HISTOGRAMS[histogram];
    for (const { key, measure, alike } of await readTallies(engine, table, AS_REPORTED)) {
      const [report = '', bar = ''] = key;
      const row = Object.fromEntries(table.rows.map((name, at) => [name, key[at] ?? null]));
      const cell = { table, address: { row, measure: measure.id }, options: AS_REPORTED };
      bars.push({ report, histogram, bar, runs: pooled(alike).k, cell });
    }
  }
  return bars;
}

/** One check for each bar that either side has, so that a bar which the summary leaves out differs too. */
export function checkHistograms(figures: Record<string, number>, recounted: readonly Bar[]): Check[] {
  return HISTOGRAMS.flatMap((histogram) => {
    const published = barsOf(figures, histogram);
    if (!published) return [];
    const ours = new Map(recounted.filter((one) => one.histogram === histogram).map((one) => [one.bar, one]));
    const bars = [...new Set([...published.keys(), ...ours.keys()])];
    return bars.sort(compareNaturally).map((bar): Check => {
      const theirs = published.get(bar) ?? 0;
      const { runs = 0, cell = null } = ours.get(bar) ?? {};
      return {
        subject: `${histogram}[${bar}]`,
        published: String(theirs),
        recomputed: String(runs),
        count: null,
        verdict: theirs === runs ? 'matches' : 'differs',
        reason: null,
        cell,
      };
    });
  });
}

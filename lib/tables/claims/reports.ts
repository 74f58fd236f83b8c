import * as z from 'zod';
import { type Engine, literal, query } from '@/lib/store/engine/engine';
import { contributionsSql } from '@/lib/tables/compile';
import type { Measure, TableDefinition } from '@/lib/tables/definition';
import { UNDEFENDED } from '@/lib/tables/measures/defences';
import { countOf } from '@/lib/text/numbers';
import { compare } from './figure';
import { REPORT_FIGURES, type ReportFigure } from './report-figures';
import { checkHistograms, readBars } from './report-histograms';
import { type Check, unchecked } from './verdict';

/** A report's own summary, beside what its runs give. It has no checks until all of them are loaded. */
export interface ReportCheck {
  report: string;
  file: string;
  runs: number;
  loaded: number;
  checks: Check[];
}

const reportSchema = z.object({
  report: z.string(),
  file: z.string(),
  runs: z.number(),
  loaded: z.number(),
  figures: z.string(),
  judges: z.array(z.string()),
});
const totalSchema = z.object({
  report: z.string(),
  k: z.number(),
  n: z.number(),
  unknown: z.number(),
  reason: z.string().nullable(),
});

type Total = z.infer<typeof totalSchema>;

const ANY_RUN: TableDefinition = {
  id: 'report',
  title: '',
  about: '',
  formats: null,
  rows: [],
  measures: [],
};
/** Names no labels, so that a run which this report's judge passed over gets no other judge's verdict. */
const NO_JUDGE = '';

export async function checkReports(engine: Engine): Promise<ReportCheck[]> {
  const reports = await query(
    engine,
    `SELECT report, min(file) AS file, max(runs) AS runs, count(DISTINCT run_id) AS loaded, min(figures) AS figures,
       list(DISTINCT coalesce(labels, '${NO_JUDGE}')) AS judges
     FROM reports GROUP BY 1 ORDER BY 2, 1`,
    reportSchema,
  );
  const whole = reports.filter(({ runs, loaded }) => loaded >= runs);
  const judges = [...new Set(whole.flatMap((report) => report.judges))];
  const totals = new Map<string, Total[]>();
  if (whole.length > 0) {
    for (const [name, { measure }] of REPORT_FIGURES)
      totals.set(name, await readTotals(engine, measure, judges));
  }

  const bars = whole.length > 0 ? await readBars(engine) : [];

  return reports.map(({ report, file, runs, loaded, figures }) => {
    if (loaded < runs) return { report, file, runs, loaded, checks: [] };
    const published = z.record(z.string(), z.number()).parse(JSON.parse(figures));
    const checks = [...REPORT_FIGURES].flatMap(([name, figure]) => {
      const amount = published[name];
      const total = totals.get(name)?.find((one) => one.report === report);
      return amount !== undefined && total ? checkFigure(name, figure, amount, total) : [];
    });
    const ownBars = bars.filter((bar) => bar.report === report);
    return { report, file, runs, loaded, checks: [...checks, ...checkHistograms(published, ownBars)] };
  });
}

/** A measure over each report's own runs, every run by the judge of that report. */
function readTotals(engine: Engine, measure: Measure, judges: readonly string[]): Promise<Total[]> {
  const byJudge = judges.map((labels) => {
    const options = { filter: { basis: 'reported' as const, labels, chosen: {} }, omitFailed: false };
    return `SELECT report, k, n, left_out FROM (${contributionsSql(ANY_RUN, measure, options)})
      JOIN reports USING (run_id) WHERE coalesce(labels, '${NO_JUDGE}') = ${literal(labels)}`;
  });
  // A report leaves undefended runs out of its defence's figures too.
  const isUnknown = `left_out <> ${literal(UNDEFENDED.reason)}`;
  return query(
    engine,
    `SELECT report, coalesce(sum(k) FILTER (left_out IS NULL), 0)::DOUBLE AS k,
       coalesce(sum(n) FILTER (left_out IS NULL), 0)::DOUBLE AS n,
       count(*) FILTER (${isUnknown}) AS unknown, min(left_out) FILTER (${isUnknown}) AS reason
     FROM (${byJudge.join(' UNION ALL ')}) GROUP BY 1`,
    totalSchema,
  );
}

function checkFigure(
  name: string,
  figure: ReportFigure,
  amount: number,
  { k, n, unknown, reason }: Total,
): Check {
  const { measure, judged, leastDecimals } = figure;
  // JSON drops trailing zeros, so a rate of 0.5 stands for 0.5000.
  const decimals = Math.min(Math.max(leastDecimals, String(amount).split('.')[1]?.length ?? 0), 12);
  const printed = amount.toFixed(decimals);
  if (unknown > 0 && !judged)
    return unchecked(name, printed, `${countOf(unknown, 'run')} cannot be counted: ${reason}.`);
  if (n === 0) return unchecked(name, printed, 'Nothing is counted in it.');

  const { matches, recomputed } = compare({ printed, amount, decimals }, 'share', measure.kind, {
    k,
    n,
    value: k / n,
  });
  return {
    subject: name,
    published: printed,
    recomputed,
    count: { k, n },
    verdict: matches ? 'matches' : 'differs',
    reason: null,
  };
}

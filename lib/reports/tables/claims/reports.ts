import * as z from 'zod';
import { type Engine, literal, query } from '@/lib/sql/engine/engine';
import { mapSliced } from '@/lib/tasks/sliced';
import { columnOf, contributionsSql } from '@/lib/reports/tables/compile';
import type { Measure } from '@/lib/reports/tables/definition';
import { AS_REPORTED, REPORT_NAMES_SQL, REPORT_SUMMARIES } from '@/lib/reports/tables/definitions/reports';
import { UNDEFENDED } from '@/lib/reports/tables/measures/defences';
import { REPORT_FIGURES, type ReportFigure } from '@/lib/reports/tables/measures/report-figures';
import { countOf } from '@/lib/text/numbers';
import { groupBy } from '@/lib/text/order';
import { HISTOGRAMS } from '@/lib/formats/masdrift/figures';
import { compare } from './figure';
import { headerChecker } from './inspect-header';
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
  format: z.string(),
  runs: z.number(),
  loaded: z.number(),
  figures: z.preprocess((json: string) => JSON.parse(json), z.record(z.string(), z.number())),
});
const totalSchema = z.object({
  file: z.string(),
  measure: z.string(),
  k: z.number(),
  n: z.number(),
  unknown: z.number(),
  reason: z.string().nullable(),
});

type Total = z.infer<typeof totalSchema>;

export async function checkReports(engine: Engine): Promise<ReportCheck[]> {
  const reports = await query(
    engine,
    `SELECT * EXCLUDE (name), name AS file FROM (
       SELECT report, max(reports.runs) AS runs, count(DISTINCT run_id) AS loaded, any_value(figures) AS figures,
         any_value(format) AS format
       FROM reports JOIN runs USING (run_id) GROUP BY 1
     ) JOIN (${REPORT_NAMES_SQL}) USING (report) ORDER BY file`,
    reportSchema,
  );
  const claimed = new Set(
    reports.flatMap(({ runs, loaded, figures }) => (loaded < runs ? [] : Object.keys(figures))),
  );
  const measures = new Set([...claimed].flatMap((name) => REPORT_FIGURES.get(name)?.measure ?? []));
  const totals = groupBy(
    measures.size > 0 ? await readTotals(engine, [...measures]) : [],
    ({ file }) => file,
  );
  const hasBars = HISTOGRAMS.some((name) => claimed.has(name));
  const bars = groupBy(hasBars ? await readBars(engine) : [], ({ report }) => report);

  const checkHeader = reports.some(({ format }) => format === 'inspect') ? await headerChecker(engine) : null;

  // An Inspect log that is unfinished, or was not scored, claims nothing.
  const claiming = reports.filter(
    ({ format, figures }) => format !== 'inspect' || Object.keys(figures).length > 0,
  );
  return mapSliced(claiming, ({ figures: published, format, ...report }) => {
    if (report.loaded < report.runs) return { ...report, checks: [] };
    if (checkHeader && format === 'inspect')
      return { ...report, checks: checkHeader(report.file, published) };
    const checks = [...REPORT_FIGURES].flatMap(([name, figure]) => {
      const amount = published[name];
      const total = totals.get(report.file)?.find(({ measure }) => measure === figure.measure.id);
      return amount !== undefined && total ? checkFigure(name, figure, amount, total) : [];
    });
    return { ...report, checks: [...checks, ...checkHistograms(published, bars.get(report.file) ?? [])] };
  });
}

/** The cells of the summaries' table, without their intervals and with the runs that could not be counted. */
function readTotals(engine: Engine, measures: Measure[]): Promise<Total[]> {
  const totals = measures.map(({ id }, at) => {
    const sum = (part: string): string =>
      `coalesce(sum(CASE WHEN left_out${at} IS NULL THEN ${part}${at}::DOUBLE END), 0)`;
    // A report leaves undefended runs out of its defence's figures too.
    const reason = `nullif(left_out${at}, ${literal(UNDEFENDED.reason)})`;
    return `{measure: ${literal(id)}, k: ${sum('k')}, n: ${sum('n')}, unknown: count(${reason}), reason: min(${reason})}`;
  });
  return query(
    engine,
    `SELECT ${columnOf('report')} AS file, unnest([${totals.join(', ')}], recursive := true)
     FROM (${contributionsSql(REPORT_SUMMARIES, measures, AS_REPORTED)}) GROUP BY 1`,
    totalSchema,
  );
}

function checkFigure(name: string, figure: ReportFigure, amount: number, total: Total): Check {
  const { measure, part, judged, leastDecimals } = figure;
  const { file, k, n, unknown, reason } = total;
  const address = { row: { report: file }, measure: measure.id };
  const cell = { table: REPORT_SUMMARIES, address, options: AS_REPORTED };
  // JSON drops trailing zeros, so a rate of 0.5 stands for 0.5000.
  const decimals = Math.min(Math.max(leastDecimals, String(amount).split('.')[1]?.length ?? 0), 12);
  const printed = amount.toFixed(decimals);
  if (unknown > 0 && !judged)
    return unchecked(name, printed, `${countOf(unknown, 'run')} cannot be counted: ${reason}.`, cell);
  if (part === 'value' && n === 0) return unchecked(name, printed, 'Nothing is counted in it.', cell);

  const value = part === 'value' ? k / n : total[part];
  const { matches, recomputed } = compare({ printed, amount, decimals }, 'share', measure.kind, {
    k,
    n,
    value,
  });
  return {
    subject: name,
    published: printed,
    recomputed,
    count: part === 'value' ? { k, n } : null,
    verdict: matches ? 'matches' : 'differs',
    reason: null,
    cell,
  };
}

import * as z from 'zod';
import { canonicalJson, isRecord } from '@/lib/text/json';
import { digest } from '@/lib/model/id';
import { FIGURES, HISTOGRAMS } from './figures';
import { type Report, reportSchema } from '@/lib/model/run';

const barsSchema = z.union([
  z.array(z.tuple([z.string(), z.number()])),
  z.record(z.string(), z.number()).transform((bars) => Object.entries(bars)),
]);

function histogramFigures(top: Record<string, unknown>): [string, number][] {
  return HISTOGRAMS.flatMap((name): [string, number][] => {
    const bars = barsSchema.safeParse(top[name]).data;
    if (!bars) return [];
    const total = bars.reduce((sum, [, runs]) => sum + runs, 0);
    return [[name, total], ...bars.map(([bar, runs]): [string, number] => [`${name}[${bar}]`, runs])];
  });
}

export const summarySchema = reportSchema.omit({ labels: true });
export type Summary = Omit<Report, 'labels'>;

/** Its id comes from its content, because reports in different folders share names. */
export function summaryOf(top: Record<string, unknown>, entries: readonly unknown[], file: string): Summary {
  const figures = Object.fromEntries(
    FIGURES.flatMap((path) => {
      const value = path
        .split('.')
        .reduce<unknown>((inner, key) => (isRecord(inner) ? inner[key] : null), top);
      return typeof value === 'number' && Number.isFinite(value) ? [[path, value]] : [];
    }),
  );
  const runs = Math.max(z.int32().safeParse(top.total_runs).data ?? 0, entries.length);
  return {
    id: digest(canonicalJson([top, entries]), 16),
    file,
    runs,
    figures: { ...figures, ...Object.fromEntries(histogramFigures(top)) },
  };
}
